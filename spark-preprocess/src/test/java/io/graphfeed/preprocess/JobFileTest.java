package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.Split;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobFileTest {
  private static final String HEAD =
      """
      name: shop
      seed: 007
      bad_rows: reject
      time_unit: days
      split: [0.5, 0.25, 0.25]
      defaults: {null: \\N}
      """;
  private static final String USERS =
      """
        - type: user
          path: users.csv
          delimiter: ;
          decimal_comma: yes
          id: no
          label: on
          features:
            - {name: 1e3, dtype: float16, fit: train, transform: [impute: 1.5, standardize]}
            - {name: city, columns: null, transform: [impute: {category: 007}, one_hot]}
      """;
  private static final String ITEMS =
      """
        - type: item
          table: items
          features: [{name: size, width: 1, transform: {buckets: [1, 2.5]}}]
          tasks:
            - {name: tags, kind: multi_label, label: tags, separator: '|', split: &fold
                {column: fold, values: {no: train, 2024-01-01: test}}}
            - {name: size, kind: regression, labels: [size, size], split: *fold}
            - {name: picks, kind: seeds, split: {lists: {test: {sql: "SELECT 0, 'b'", id: 1}}}}
        - {type: shop, count: 3}
      """;
  private static final String BUYS =
      """
        - type: user:buys:item
          path: buys-*.csv
          reverse: bought_by
          weight: price
          time: 2024-01-01
          missing_nodes: drop
          tasks: [{name: next, kind: link_prediction, split: {time: [2024-02-01, 2024-03-01]}}]
      """;
  private static final String ROADS =
      """
        - type: shop:*:shop
          type_from: by
          sql: SELECT * FROM VALUES ('bus', 0, 1), ('bus', 1, 0), ('car', 1, 2) AS t(by, a, b);
          <<: {src: a, dst: b, dedup: false}
          undirected: true
          dedup: true
      """;

  @TempDir static Path temp;
  private static Path folder;
  private static SparkSession spark;

  @BeforeAll
  static void makeTables() throws IOException {
    folder = Files.createDirectory(temp.resolve("jobs [1] é%"));
    Files.writeString(
        folder.resolve("users.csv"),
        "on;no;1e3;null\nx;ann;1,5;7\ny;bob;\\N;\\N\nx;cy;4;Oslo\ny;di;oops;7\ny;ed;9;7\n");
    Files.writeString(
        folder.resolve("buys-1.csv"),
        """
        user,item,price,2024-01-01
        ann,a,1,2024-01-05
        bob,b,2,2024-02-05
        cy,c,3,2024-03-05
        zed,a,1,2024-01-05
        """);
    spark = Fixtures.spark().newSession();
    spark
        .sql(
            "SELECT * FROM VALUES ('a', 0, 'p|q', 'no'), ('b', 2, 'q', '2024-01-01'),"
                + " ('c', 3, 'r', 'no') AS t(id, size, tags, fold)")
        .createOrReplaceTempView("items");
  }

  private static Preprocess read(String job) throws IOException {
    return JobFile.read(spark, Files.writeString(folder.resolve("job.yaml"), job).toString());
  }

  private static Preprocess throughTheApi() {
    Splits fold = Splits.byColumn("fold", Map.of("no", Split.TRAIN, "2024-01-01", Split.TEST));
    Feature score =
        Feature.of("1e3", "1e3")
            .transform(Transform.impute(1.5), Transform.standardize())
            .dtype(DType.FLOAT16)
            .fitOnTrain();
    Feature city =
        Feature.of("city", "null").transform(Transform.impute("007"), Transform.oneHot());
    Splits picks = Splits.byLists().list(Split.TEST, spark.sql("SELECT 'b'"));
    return Preprocess.with(spark)
        .name("shop")
        .seed(7)
        .badRows(BadRows.REJECT)
        .timeUnit(TimeUnit.DAYS)
        .split(0.5, 0.25, 0.25)
        .nodes(
            "user",
            file("users.csv").delimiter(';').decimalComma(true),
            n -> n.id("no").label("on").feature(score).feature(city))
        .nodes(
            "item",
            spark.table("items"),
            n ->
                n.feature(
                        Feature.of("size", "size").transform(Transform.buckets(1.0, 2.5)).width(1))
                    .task(TaskOptions.multiLabel("tags", "tags").separator("|").split(fold))
                    .task(TaskOptions.regression("size", "size", "size").split(fold))
                    .task(TaskOptions.seeds("picks").split(picks)))
        .nodes("shop", 3)
        .edges(
            "user:buys:item",
            file("buys-1.csv"),
            e ->
                e.reverse("bought_by")
                    .weight("price")
                    .time("2024-01-01")
                    .missingNodes(MissingNodes.DROP)
                    .task(
                        TaskOptions.linkPrediction("next")
                            .split(Splits.byTime("2024-02-01", "2024-03-01"))))
        .edges(
            "shop:*:shop",
            spark.sql("SELECT * FROM VALUES (0, 1, 'bus'), (1, 2, 'car')"),
            e -> e.typeFrom("2").undirected());
  }

  private static FileTable file(String name) {
    return FileTable.at(folder.resolve(name).toString()).nullMarker("\\N");
  }

  private static Map<String, String> arrays(Preprocess job, String name) throws IOException {
    PreprocessResult result = job.writeTo(temp.resolve(name));
    assertThat(result.manifest().name()).isEqualTo("shop");
    Map<String, String> arrays = new TreeMap<>();
    try (Stream<Path> files = Files.walk(result.directory())) {
      for (Path file : files.filter(path -> path.toString().endsWith(".npy")).toList()) {
        arrays.put(
            file.getFileName().toString(), HexFormat.of().formatHex(Files.readAllBytes(file)));
      }
    }
    return arrays;
  }

  @Test
  void aJobFileGivesTheBytesOfTheApiInAnyOrderOfTypes() throws IOException {
    Map<String, String> expected = arrays(throughTheApi(), "api");
    assertThat(expected).hasSizeGreaterThan(20);
    String job = HEAD + "nodes:\n" + USERS + ITEMS + "edges:\n" + BUYS + ROADS;
    assertThat(arrays(read(job), "job")).isEqualTo(expected);
    String reordered = "edges:\n" + ROADS + BUYS + "nodes:\n" + ITEMS + USERS + HEAD;
    assertThat(arrays(read(reordered), "reordered")).isEqualTo(expected);
  }

  @Test
  void aRawGraphBoltFileIsRecognised() throws IOException {
    Files.writeString(folder.resolve("pairs.csv"), "0,1\n");
    String raw = "graph: {nodes: [{num: 4, type: null}], edges: [{format: csv, path: pairs.csv}]}";
    assertThat(read(raw).writeTo(temp.resolve("raw")).open().nodeTypes())
        .isEqualTo(Map.of("node", 4L));
  }

  @Test
  void everySparkJobCarriesItsStage() throws IOException, InterruptedException {
    Preprocess job = read("edges: [{type: a:b:c, path: buys-1.csv, src: user, dst: item}]");
    BlockingQueue<String> descriptions = new LinkedBlockingQueue<>();
    int firstJob = spark.sparkContext().dagScheduler().numTotalJobs();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart event) {
            if (event.jobId() >= firstJob) {
              descriptions.add(event.properties().getProperty("spark.job.description", "none"));
            }
          }
        };
    List<String> stages = new ArrayList<>();
    spark.sparkContext().addSparkListener(listener);
    try {
      job.onProgress(line -> stages.add("graphfeed: " + line)).writeTo(temp.resolve("stages"));
      int jobs = spark.sparkContext().dagScheduler().numTotalJobs() - firstJob;
      assertThat(jobs).isGreaterThan(2);
      for (int i = 0; i < jobs; i++) {
        assertThat(descriptions.poll(1, TimeUnit.MINUTES)).isIn(stages);
      }
    } finally {
      spark.sparkContext().removeSparkListener(listener);
    }
  }
}

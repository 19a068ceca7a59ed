package io.graphfeed.preprocess;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.Verification;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.remote.CopySettings;
import io.graphfeed.preprocess.internal.storage.StandInStore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OtherFileSystemsTest {
  @TempDir Path temp;

  @AfterEach
  void heal() {
    StandInStore.faults = (action, path) -> {};
  }

  @Test
  void retriedTasksGiveTheLocalBytesAndLeaveNothingElse() throws IOException {
    Path local = job().writeTo(temp.resolve("local")).directory();
    Set<Long> failed = ConcurrentHashMap.newKeySet();
    StandInStore.faults =
        (action, path) -> {
          TaskContext task = TaskContext.get();
          if (action.equals("reply")
              && task != null
              && task.attemptNumber() == 0
              && task.partitionId() % 2 == 0
              && failed.add(task.taskAttemptId())) {
            throw new IOException("connection reset");
          }
        };
    Path remote = temp.resolve("a [b] é");
    job().writeTo("standin://objects" + remote);
    assertThat(failed).isNotEmpty();
    assertThat(Verification.of(remote).problems()).isEmpty();
    assertThat(arrays(remote)).isEqualTo(arrays(local)).containsKey("graph.pt");
    assertThat(Fixtures.ids(GraphDataset.open(remote)))
        .isEqualTo(Fixtures.ids(GraphDataset.open(local)));
    try (Stream<Path> walk = Files.walk(remote.resolve("data"))) {
      assertThat(walk.filter(Files::isRegularFile).map(f -> remote.relativize(f).toString()))
          .filteredOn(file -> !file.endsWith("/manifest.json"))
          .containsExactlyInAnyOrderElementsOf(
              DatasetFolder.local(remote).readManifest().files().keySet());
    }
  }

  @Test
  void aRemoteDatasetGainsAFeatureAndIsReused() {
    String first = "standin://files" + temp.resolve("week [1]");
    SparkSession spark = session();
    Path indices;
    try (GraphDataset before = job().writeTo(first).open()) {
      before.indices().map().close();
      indices = before.indices().file();
    }
    GraphDataset data =
        Preprocess.with(spark)
            .nodes(
                "n",
                spark.range(60).selectExpr("concat('n', id) as id", "-id as z"),
                n -> n.id("id").features("negated", "z"))
            .addTo(first)
            .open();
    assertThat(Verification.of(temp.resolve("week [1]")).problems()).isEmpty();
    // The new run needs no second copy of what it kept.
    assertThat(data.indices().file()).isEqualTo(indices).startsWith(temp.resolve("copies"));
    assertThat(Fixtures.doubles(data.feature("negated")))
        .isEqualTo(Arrays.stream(Fixtures.doubles(data.feature("feat"))).map(x -> 0 - x).toArray());

    GraphDataset next =
        Preprocess.with(spark)
            .edges("n:e:n", spark.sql("select 'a' as s, 'n7' as d"), e -> e)
            .reuse(first)
            .writeTo(temp.resolve("week 2"))
            .open();
    assertThat(Fixtures.ids(next))
        .startsWith(Fixtures.ids(data).toArray(String[]::new))
        .endsWith("a");
  }

  @Test
  void inputsTakeTheSessionsFileSystemSettings() throws IOException {
    SparkSession spark = session();
    // A cached file system would hide which settings it was asked with.
    spark.conf().set("fs.private.impl", StandInStore.class.getName());
    spark.conf().set("fs.private.impl.disable.cache", true);
    Files.writeString(temp.resolve("edges.csv"), "0,1\n");
    Files.writeString(temp.resolve("job.yaml"), "edges: [{type: 'n:e:n', path: edges.csv}]");
    Preprocess job = JobFile.read(spark, "private://files" + temp.resolve("job.yaml"));
    assertThat(Fixtures.edges(job.writeTo(temp.resolve("out")).open())).containsExactly("0>1");
  }

  @Test
  void aKilledTaskStoresNothingMoreOfItsFile() throws IOException {
    Path edges = temp.resolve("edges.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(edges))) {
      out.write("0,1\n".repeat(1000).getBytes(UTF_8));
    }
    SparkSession spark = session();
    AtomicLong killed = new AtomicLong(-1);
    Set<String> storedByKilled = ConcurrentHashMap.newKeySet();
    StandInStore.faults =
        (action, path) -> {
          TaskContext task = TaskContext.get();
          if (task != null && killed.compareAndSet(-1, task.taskAttemptId())) {
            assertThat(spark.sparkContext().killTaskAttempt(killed.get(), false, "a test"))
                .isTrue();
            while (!task.isInterrupted()) {
              LockSupport.parkNanos(1_000_000);
            }
          }
          if (task != null && task.taskAttemptId() == killed.get()) {
            storedByKilled.add(path);
          }
        };
    Preprocess.with(spark)
        .edges("n:e:n", FileTable.at(edges.toString()), e -> e)
        .writeTo("standin://files" + temp.resolve("out"));
    assertThat(storedByKilled).hasSize(1);
    assertThat(GraphDataset.open(temp.resolve("out")).edgeCount()).isEqualTo(1000);
  }

  @Test
  void anUnknownSchemeAsksForItsConnector() {
    assertThatThrownBy(() -> job().writeTo("unheard://of/graph"))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContainingAll("unheard://of/graph", "connector");
  }

  private SparkSession session() {
    SparkSession spark = Fixtures.spark(200);
    spark.conf().set(StandInStore.SETTING, StandInStore.class.getName());
    spark.conf().set(CopySettings.DIRECTORY, temp.resolve("copies").toString());
    return spark;
  }

  private Preprocess job() {
    SparkSession spark = session();
    return Preprocess.with(spark)
        .nodes(
            "n",
            spark.range(60).selectExpr("concat('n', id) as id", "id as x", "id % 3 as y"),
            n -> n.id("id").features("feat", "x").label("y"))
        .edges(
            "n:e:n",
            spark.range(300).selectExpr("concat('n', id % 59) s", "concat('n', id * id % 47) d"),
            e -> e);
  }

  private static Map<String, String> arrays(Path dataset) throws IOException {
    Map<String, String> arrays = new TreeMap<>();
    for (String path : DatasetFolder.local(dataset).readManifest().files().keySet()) {
      if (!path.endsWith(".parquet")) {
        Path file = dataset.resolve(path);
        arrays.put(
            file.getFileName().toString(), HexFormat.of().formatHex(Files.readAllBytes(file)));
      }
    }
    return arrays;
  }
}

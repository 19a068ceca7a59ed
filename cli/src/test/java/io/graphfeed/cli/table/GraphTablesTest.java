package io.graphfeed.cli.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.cli.RandomTypedGraph;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.loader.Loader;
import io.graphfeed.preprocess.IdMaps;
import io.graphfeed.preprocess.Preprocess;
import io.graphfeed.preprocess.Splits;
import io.graphfeed.preprocess.TaskOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The nodes and edges tables against the frames that were preprocessed. */
class GraphTablesTest extends ShopTables {
  private static void assertSameRows(Dataset<Row> found, Dataset<Row> expected) {
    assertThat(found.collectAsList())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected.collectAsList());
  }

  @Test
  void aNodeThatRepeatsInATaskHasARowForEachSeed(@TempDir Path out) {
    Dataset<Row> labels =
        rows(
            30, "concat('n', id % 4) as id", "id * 7 % 30 as t", "float(id) as y", "'n3' as other");
    Preprocess.with(spark)
        .edges(
            "n:e:n", rows(5, "concat('n', id) as src", "'n0' as dst", "id as t"), e -> e.time("t"))
        .task(
            TaskOptions.regression("y", "y").split(Splits.byTime(10, 20)),
            "n",
            labels,
            rows -> rows.time("t"))
        .task(
            TaskOptions.linkPrediction("l").negatives("other"),
            "n:e:n",
            labels,
            rows -> rows.src("id").dst("other").time("t"))
        .writeTo(out);

    assertSameRows(
        read(out, "seeds", "task=y", "partitions=4")
            .selectExpr("id", "seed_time", "label[0]", "split"),
        labels.selectExpr("id", "t", "y", "if(t < 10, 'train', if(t < 20, 'validation', 'test'))"));
    assertSameRows(
        read(out, "seeds", "task=l").selectExpr("src_id", "dst_id", "seed_time", "negatives[0]"),
        labels.selectExpr("id", "other", "t", "3"));
    assertSameRows(
        read(out, "nodes").where("split is not null").selectExpr("id", "seed_time", "label[0]"),
        labels.groupBy("id").agg(functions.max("t"), functions.expr("max_by(y, t)")));
    try (GraphDataset stored = GraphDataset.open(out);
        Loader loader = Loader.on(stored).task("l").build()) {
      assertThat(loader.epoch(0).iterator().next().tensors())
          .containsKeys("negatives", "seed_times");
    }
  }

  @Test
  void nodesAreTheInputRowsInEveryType() {
    assertThat(data.idMapFiles("user")).hasSizeGreaterThan(1);
    Dataset<Row> nodes = table("nodes", "type=user", "partitions=7");
    assertSameRows(
        nodes.drop("row"),
        users.selectExpr(
            "name",
            "if(y is null, null, fold)",
            "bigint(substr(y, 7))",
            "y",
            "cast(bits as array<boolean>)",
            "cast(bytes as array<short>)",
            "cast(small as array<byte>)",
            "cast(small as array<short>)",
            "cast(small as array<int>)",
            "small",
            "cast(real as array<float>)",
            "cast(real as array<float>)",
            "real",
            "cast(real as array<float>)",
            "cast(real as array<float>)"));
    assertThat(nodes.columns())
        .startsWith("row", "id", "split", "label", "label_name")
        .endsWith("feature_ID");
    assertThat(nodes.schema().apply("bfloat16").metadata().getString("dtype"))
        .isEqualTo("bfloat16");
    assertSameRows(nodes.select("id", "row"), IdMaps.read(spark, data, "user"));
    assertSameRows(
        table("nodes", "type=user", "task=size").select("id", "split", "label"),
        users.selectExpr("name", "fold", "cast(real as array<float>)"));
    assertSameRows(table("nodes", "type=" + ITEM), rows(20, "id", "string(id)"));
  }

  @Test
  void edgesAreTheInputRowsAndAHubSpansPartitions() {
    spark.conf().set("spark.sql.files.maxPartitionBytes", 2400);
    Dataset<Row> edges = table("edges", "type=" + BUYS);
    assertSameRows(
        edges.select("src_id", "dst_id", "dst", "weight", "timestamp", "price"),
        buys.selectExpr("s", "string(d)", "d", "float(w)", "t", "array(int(p))"));
    // With 24 bytes a row, a partition has at most 100. Item 5 has most of the edges.
    assertThat(edges.select("src", "dst").javaRDD().glom().map(List::size).collect())
        .hasSize(10)
        .allMatch(size -> size <= 100);
    assertThat(edges.select("edge_id").collectAsList())
        .isEqualTo(spark.range(900).toDF().collectAsList());
    spark.conf().unset("spark.sql.files.maxPartitionBytes");

    Dataset<Row> ids = table("nodes", "type=user").selectExpr("row as dst", "id");
    assertSameRows(
        table("edges", "type=" + ITEM + ":liked_by:user", "partitions=3")
            .join(ids, "dst")
            .select("id", "dst_id", "src", "weight", "timestamp"),
        likes.selectExpr("s", "s", "d", "1f", "null"));
  }

  @Test
  void emptyTypesAreEmptyTables() {
    Path sparse = folder.resolve("sparse");
    List<RandomTypedGraph.Relation> relations;
    try (DatasetWriter writer = DatasetWriter.begin(sparse, false)) {
      relations = new RandomTypedGraph(writer, 2, 50, 30, 0).relations;
      writer.commit("sparse", 0, Map.of());
    }
    assertThat(read(sparse, "nodes", "type=n2", "partitions=2").collectAsList()).isEmpty();
    assertThat(read(sparse, "edges", "type=" + relations.get(1).name()).collectAsList()).isEmpty();
    // Here weights and times are not features too.
    assertThat(
            read(sparse, "edges", "type=" + relations.get(0).name(), "partitions=4")
                .select("src", "dst", "timestamp")
                .collectAsList())
        .isEqualTo(
            relations.get(0).edges().stream()
                .map(edge -> RowFactory.create(edge.source(), edge.destination(), edge.time()))
                .toList());
    assertThat(read(sparse, "batches", "max-batches=0").collectAsList()).isEmpty();
  }
}

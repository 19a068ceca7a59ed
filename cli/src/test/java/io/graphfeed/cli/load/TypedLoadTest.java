package io.graphfeed.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.cli.Outcome;
import io.graphfeed.cli.RandomTypedGraph;
import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.NpyHeader;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Sampler;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypedLoadTest {
  private static final int NODES = 100;

  @TempDir Path temp;

  /** With a bfloat16 feature that is half the row, an edge feature, and a task on edges. */
  private RandomTypedGraph write(boolean nodeTask, int... counts) {
    try (DatasetWriter writer = DatasetWriter.begin(temp.resolve("d"), false)) {
      RandomTypedGraph graph = new RandomTypedGraph(writer, 4, counts);
      graph.fill(
          writer.feature("node", "n0", "x", null, DType.BFLOAT16, NODES, 1),
          IntStream.range(0, NODES).mapToDouble(row -> row / 2.0).toArray());
      String relation = graph.relations.get(0).name();
      int edges = graph.relations.get(0).size();
      graph.fill(
          writer.feature("edge", relation, "x", null, DType.INT32, edges, 1), new double[edges]);
      var links = List.of(graph.set(Split.TRAIN, relation, 5, null));
      writer.task(new Manifest.Task("links", "link_prediction", null, List.of(), links));
      if (nodeTask) {
        var nodes = List.of(graph.set(Split.TRAIN, "n0", 7, null));
        writer.task(new Manifest.Task("some", "nodes", null, List.of(), nodes));
      }
      writer.commit("typed", 0, Map.of());
      return graph;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void samplesEveryInEdgeWhateverItsTypeAndTime(int nodeTypes) {
    RandomTypedGraph graph = write(false, Arrays.copyOf(new int[] {NODES, 30, 50}, nodeTypes));
    assertThat(Outcome.of("verify TMP/d", temp).status()).isZero();
    for (Sampler sampler :
        List.of(Sampler.neighbor(-1), Sampler.neighbor(3), Sampler.layerNeighbor(3))) {
      try (GraphDataset data = GraphDataset.open(temp.resolve("d"));
          Loader loader = Loader.on(data).allNodes().sample(sampler).build()) {
        Minibatch batch = loader.epoch(0).iterator().next();
        long[] nodes = batch.nodes().toLongArray();
        long[] indptr = batch.indptr(0).toLongArray();
        long[] indices = batch.indices(0).toLongArray();
        assertThat(nodes).hasSize((int) graph.offset(nodeTypes));
        for (int i = 0; i < nodes.length; i++) {
          List<Long> all = sourcesOf(graph, nodes[i]);
          List<Long> taken =
              Arrays.stream(indices, (int) indptr[i], (int) indptr[i + 1])
                  .mapToObj(at -> nodes[(int) at])
                  .toList();
          assertThat(taken)
              .hasSize(sampler.fanouts()[0] < 0 ? all.size() : Math.min(3, all.size()));
          assertThat(taken).allMatch(all::remove);
        }
      }
    }
  }

  private static List<Long> sourcesOf(RandomTypedGraph graph, long node) {
    List<Long> sources = new ArrayList<>();
    for (RandomTypedGraph.Relation relation : graph.relations) {
      relation.edges().stream()
          .filter(edge -> graph.offset(relation.to()) + edge.destination() == node)
          .forEach(edge -> sources.add(graph.offset(relation.from()) + edge.source()));
    }
    return sources;
  }

  @Test
  void bfloat16PassesThroughTensorsAndDumps() throws IOException {
    write(true, NODES);
    try (GraphDataset data = GraphDataset.open(temp.resolve("d"));
        Loader loader = Loader.on(data).sample(Sampler.neighbor(-1)).features("x").build()) {
      Minibatch batch = loader.epoch(0).iterator().next();
      assertThat(batch.seedCount()).isEqualTo(7);
      assertThat(batch.feature("x").dtype()).isEqualTo(DType.BFLOAT16);
      long[] nodes = batch.nodes().toLongArray();
      float[] values = batch.feature("x").toFloatArray();

      assertThat(Outcome.of("load TMP/d --fanout=-1 --dump TMP/out", temp).status()).isZero();
      try (ZipFile zip = new ZipFile(temp.resolve("out/batch-00000.npz").toFile());
          InputStream in = zip.getInputStream(zip.getEntry("x.npy"))) {
        assertThat(NpyHeader.read(in).describe()).isEqualTo("int16 (" + nodes.length + ", 1)");
        for (int i = 0; i < nodes.length; i++) {
          float dumped = Float.intBitsToFloat((in.read() << 16) | (in.read() << 24));
          assertThat(dumped).isEqualTo(values[i]).isEqualTo((float) nodes[i] / 2);
        }
      }
    }
  }

  private int[] dumpedSeeds(String flags) throws IOException {
    Outcome.of("load TMP/d --json --dump TMP/out " + flags, temp).json();
    return Npz.read(temp.resolve("out/batch-00000.npz")).ints("seeds");
  }

  @Test
  void aTaskOnEdgesIsTheDefaultIfThereIsNoOther() throws IOException {
    write(false, NODES);
    assertThat(dumpedSeeds("")).hasSize(2 * 5);
    assertThat(dumpedSeeds("--all-nodes")).hasSize(NODES);
    assertThat(Outcome.of("load TMP/d", temp).err()).contains("the train split of task 'links'");
    assertRefused("--split test", "has no test split");
  }

  @Test
  void severalNodeTypesLoadTheirTaskOnNodesAndTheirFeatures() throws IOException {
    RandomTypedGraph graph = write(true, NODES, 30);
    assertThat(dumpedSeeds("")).hasSize(7);
    assertThat(Npz.read(temp.resolve("out/batch-00000.npz")).entries())
        .containsKeys("n0/x", "n0/seeds", "n1/nodes");
    assertThat(dumpedSeeds("--task links")).hasSize(2 * 5);
    assertRefused("--features n1/x", "no feature 'n1/x'");

    JsonNode found = Outcome.of("inspect TMP/d --json", temp).json();
    assertThat(found.at("/features/n0~1x/dtype").asText()).isEqualTo("bfloat16");
    assertThat(found.get("edge_features").has(graph.relations.get(0).name() + "/x")).isTrue();
    assertThat(found.at("/tasks/links/kind").asText()).isEqualTo("link_prediction");
    assertThat(found.at("/tasks/some/seeds/train").asInt()).isEqualTo(7);
    assertThat(found.at("/tasks/some/seeds_by_type/train/n0").asInt()).isEqualTo(7);
  }

  private void assertRefused(String flags, String cause) {
    Outcome outcome = Outcome.of("load TMP/d " + flags, temp);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(cause);
  }
}

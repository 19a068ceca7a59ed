package io.graphfeed.cli.load;

import static io.graphfeed.cli.Shop.BOUGHT_BY;
import static io.graphfeed.cli.Shop.BUYS;
import static io.graphfeed.cli.Shop.KNOWS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.cli.Outcome;
import io.graphfeed.cli.Shop;
import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.format.NpyHeader;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Exclusion;
import io.graphfeed.loader.Expand;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Negatives;
import io.graphfeed.loader.Remainder;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.Seeds;
import io.graphfeed.loader.Subgraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadFlagsTest {
  private static final String LOAD =
      "load TMP/shop --device cpu --batch-size 32 --checksum --json ";
  private static final Sampler PLAIN = Sampler.neighbor(10, 10, 10);

  @TempDir static Path temp;

  @BeforeAll
  static void write() throws IOException {
    Shop.write(temp);
    Files.writeString(temp.resolve("users.txt"), "u7\nu30\nu7\n");
    Files.writeString(temp.resolve("items.txt"), "i3\n" + Shop.item(0) + "\ni4\n");
    Files.writeString(temp.resolve("pairs.csv"), "note;to;from\nx;i2;u1\ny;i9;u5\n");
    Files.writeString(temp.resolve("strays.txt"), "u7\nu07\n");
    Files.writeString(temp.resolve("mixed.txt"), "i3\n11\n12\n13\n");
    Files.writeString(temp.resolve("headed.txt"), "sku\r\n11\r\n12\r\n13\r\n");
    Files.writeString(temp.resolve("doubtful.txt"), "who\nu1\nu2\n");
    Files.writeString(temp.resolve("empty.txt"), "");
    Files.write(
        temp.resolve("h.npy"),
        Arrays.copyOf(
            NpyHeader.padded(DType.UINT8, Shop.USERS, 3).encode(),
            NpyHeader.PADDED_BYTES + 3 * Shop.USERS));
  }

  private static JsonNode load(String flags) throws IOException {
    return Outcome.of(LOAD + flags, temp).json();
  }

  private static long checksumOf(String flags) throws IOException {
    return Long.parseUnsignedLong(load(flags).get("checksum").asText(), 16);
  }

  private static Map<String, UnaryOperator<LoaderBuilder>> flagsAndOptions() {
    Map<String, UnaryOperator<LoaderBuilder>> all = new LinkedHashMap<>();
    samplers().forEach((flags, sampler) -> all.put(flags, o -> o.train().sample(sampler)));
    Negatives three = Negatives.uniform(3);
    all.put("--as-of 12", o -> o.train().sample(PLAIN.temporal()).asOf(12));
    all.put("--as-of 1970-01-09", o -> o.train().sample(PLAIN.temporal()).asOf(8));
    all.put("--negatives 3", o -> o.train().negatives(three));
    all.put("--negatives 3 --fixed-negatives", o -> o.train().negatives(three.fixed()));
    all.put(
        "--negatives 3 --never-true-negatives", o -> o.train().negatives(three.neverTrueEdges()));
    // Time alone would hide a seed's own edge.
    Sampler timeless = PLAIN.ignoringTime();
    all.put("--temporal off --exclude none", o -> o.sample(timeless).exclude(Exclusion.NONE));
    all.put("--temporal off --exclude seeds", o -> o.sample(timeless).exclude(Exclusion.SEEDS));
    all.put(
        "--temporal off --reverse-type " + BUYS + "=" + BOUGHT_BY,
        o -> o.sample(timeless).reverseType(BUYS, BOUGHT_BY));
    all.put("--edge-ids", o -> o.train().edgeIds());
    all.put(
        "--per-edge-type --edge-features price",
        o -> o.train().sample(PLAIN.perEdgeType()).edgeFeatures("price"));
    all.put("--features user/x", o -> o.train().features("user/x"));
    all.put("--attach user/h=TMP/h.npy", o -> o.train().attach("user/h", temp.resolve("h.npy")));
    all.put("--split test", LoaderBuilder::test);
    all.put("--all-nodes", LoaderBuilder::allNodes);
    all.put("--no-shuffle", o -> o.train().shuffle(false));
    all.put("--layerwise", LoaderBuilder::layerwise);
    all.put("--layerwise --shuffle", o -> o.layerwise().shuffle(true));
    all.put("--rank 1 --ranks 3", o -> o.train().rank(1, 3));
    all.put("--remainder pad", o -> o.train().remainder(Remainder.PAD));
    all.put("--remainder drop", o -> o.train().remainder(Remainder.DROP));
    Seeds users = Seeds.nodesById(List.of("u7", "u30", "u7")).type("user");
    Seeds items = Seeds.nodesById(List.of("i3", Shop.item(0), "i4")).type("item");
    all.put(
        "--seeds TMP/headed.txt --seed-type item",
        o -> o.seeds(Seeds.nodesById(List.of(11, 12, 13)).type("item")));
    all.put(
        "--seeds TMP/mixed.txt --seed-type item --no-header",
        o -> o.seeds(Seeds.nodesById(List.of("i3", 11, 12, 13)).type("item")));
    all.put("--seeds TMP/users.txt --seed-type user", o -> o.seeds(users));
    all.put(
        "--seeds TMP/users.txt --seed-type user --seeds TMP/items.txt --seed-type item",
        o -> o.seeds(users.and(items)));
    all.put(
        "--seeds TMP/pairs.csv --seed-columns from,to --seed-type " + BUYS,
        o -> o.seeds(Seeds.edgesById(List.of("u1", "u5"), List.of("i2", "i9")).type(BUYS)));
    return all;
  }

  private static Map<String, Sampler> samplers() {
    Map<String, Sampler> all = new LinkedHashMap<>();
    all.put("", PLAIN);
    all.put("--fanout -1", Sampler.inSubgraph());
    all.put("--fanout -1,2", Sampler.neighbor(-1, 2));
    all.put("--expand new", PLAIN.expand(Expand.NEW));
    all.put("--replace", PLAIN.withReplacement());
    all.put("--weighted", PLAIN.weighted());
    all.put("--weight-feature price", PLAIN.weighted("price"));
    all.put("--mask price", PLAIN.masked("price"));
    all.put("--temporal off", PLAIN.ignoringTime());
    all.put("--temporal off --per-edge-type", PLAIN.ignoringTime().perEdgeType());
    all.put("--type-fanout " + KNOWS + "=1,0,-1", PLAIN.fanout(KNOWS, 1, 0, -1));
    all.put("--temporal uniform --fanout 3", Sampler.neighbor(3).temporal());
    all.put(
        "--subgraph induced --fanout 2 --temporal off",
        Sampler.neighbor(2).subgraph(Subgraph.INDUCED).ignoringTime());
    all.put("--disjoint --fanout 2,2", Sampler.neighbor(2, 2).disjoint());
    all.put("--temporal recent --fanout 2", Sampler.neighbor(2).mostRecent());
    all.put("--window 5", PLAIN.window(5));
    all.put("--window 1w", PLAIN.window(7));
    all.put("--equal-times include", PLAIN.equalTimes(true));
    return all;
  }

  @Test
  void eachFlagGivesTheBatchesOfItsOptionAndOfNoOther() throws IOException {
    Set<Long> seen = new HashSet<>();
    try (GraphDataset data = GraphDataset.open(temp.resolve("shop"))) {
      for (var entry : flagsAndOptions().entrySet()) {
        LoaderBuilder options =
            Loader.on(data).device(Device.CPU).batchSize(32).sample(PLAIN).features("x");
        long sum = 0;
        try (Loader loader = entry.getValue().apply(options).build()) {
          for (Minibatch batch : loader.epoch(0)) {
            sum += batch.checksum();
          }
        }
        assertThat(checksumOf(entry.getKey())).as(entry.getKey()).isEqualTo(sum);
        assertThat(seen.add(sum)).as(entry.getKey()).isTrue();
      }
    }
  }

  @Test
  void aRemoteFileOfSeedsIsReadWithTheGivenSettings() throws IOException {
    String remote =
        "--seeds viewfs://flags/in/users.txt --seed-type user"
            + " --conf spark.hadoop.fs.viewfs.mounttable.flags.link./in=file://TMP";
    assertThat(checksumOf(remote)).isEqualTo(checksumOf("--seeds TMP/users.txt --seed-type user"));
    Outcome.of("replay TMP/shop --json " + remote.replace("flags", "replay"), temp).json();
  }

  @Test
  void ranksTakeEqualStepsAndAddUpToOneProcess() throws IOException {
    long sum = 0;
    for (int rank = 0; rank < 2; rank++) {
      String flags = "--all-nodes --epochs 2 --ranks 2 --rank " + rank;
      assertThat(load(flags).at("/epochs/1/batches").asInt()).isEqualTo(2);
      assertThat(load(flags + " --remainder uneven").at("/epochs/1/batches").asInt())
          .isEqualTo(2 - rank);
      sum += checksumOf(flags + " --remainder empty");
    }
    assertThat(sum).isEqualTo(checksumOf("--all-nodes --epochs 2"));
  }

  @Test
  void aResumedRunAddsTheRestOfAnUnbrokenOne() throws IOException {
    long before = checksumOf("--epochs 1") + checksumOf("--start-epoch 1 --max-batches 2");
    String rest = "--start-epoch 1 --start-batch 2 --epochs 3";
    assertThat(before + checksumOf(rest)).isEqualTo(checksumOf("--epochs 3"));
    assertThat(load(rest).get("first_epoch").asInt()).isEqualTo(1);
    assertThat(load("").has("first_epoch")).isFalse();
  }

  @Test
  void resumingWithinAStepKeepsTheFilesThatAreDone() throws IOException {
    String flags = "--all-nodes --rank 0 --ranks 2 --dump TMP/resumed";
    load(flags);
    assertThat(load(flags + " --start-batch 1").at("/epochs/0/batches").asInt()).isEqualTo(2);
    assertThat(Npz.read(temp.resolve("resumed/batch-00000.npz")).ints("seeds")).hasSize(32);
  }

  @Test
  void executorsResumeListedSeedsWithAnAttachedFeature() throws IOException {
    String flags =
        "--seeds TMP/users.csv --seed-columns id --seed-type user --attach user/h=TMP/h.npy"
            + " --per-edge-type --start-batch 1 --epochs 2";
    assertThat(checksumOf(flags + " --executors 3 --remainder empty")).isEqualTo(checksumOf(flags));
  }

  @Test
  void aDumpHasViewsByTypeAndTheLazyOnesOnRequest() throws IOException {
    String flags = "--seeds TMP/items.txt --seed-type item --no-shuffle --per-edge-type --dump ";
    load(flags + "TMP/plain");
    assertThat(Npz.read(temp.resolve("plain/batch-00000.npz")).entries().keySet())
        .contains("item/seeds", "user/nodes", "user/x", "item/x", BUYS + "/indices_2")
        .noneMatch(key -> key.contains("destinations") || key.contains("original_ids"));

    load(flags + "TMP/views --dump-views coo,original-ids");
    Npz batch = Npz.read(temp.resolve("views/batch-00000.npz"));
    assertThat(batch.strings("original_ids")).startsWith("i3", Shop.item(0), "i4");
    List<String> users = batch.strings("user/original_ids");
    List<String> items = batch.strings("item/original_ids");
    int[] sources = batch.ints(BUYS + "/indices_2");
    int[] destinations = batch.ints(BUYS + "/destinations_2");
    List<String> purchases = Files.readAllLines(temp.resolve("buys.csv"));
    assertThat(IntStream.range(0, destinations.length))
        .hasSize(sources.length)
        .isNotEmpty()
        .map(edge -> users.get(sources[edge]) + "," + items.get(destinations[edge]) + ",")
        .allMatch(pair -> purchases.stream().anyMatch(line -> line.startsWith(pair)));
    assertThat(batch.ints("destinations_0")).hasSameSizeAs(batch.ints("indices_0"));
  }

  @Test
  void unusedTimesAreMentioned() {
    assertThat(Outcome.of(LOAD + "--max-batches 1 --all-nodes", temp).err()).contains("--temporal");
    assertThat(Outcome.of(LOAD + "--max-batches 1 --window 9", temp).err())
        .doesNotContain("--temporal");
  }

  @Test
  void replayTakesTheSameSamplers() throws IOException {
    String replay =
        "replay TMP/shop --device cpu --temporal recent --negatives 1 --shares 1 --json";
    JsonNode report = Outcome.of(replay + " --batches 3 --warm-up 2 --batch-size 8", temp).json();
    assertThat(report.get("nodes_per_batch").asInt()).isBetween(8, Shop.USERS + Shop.ITEMS);
    assertThat(report.at("/sizes/0/miss_rates/optimum").asDouble(1)).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | --expand some | is one of all, new, not 'some'
          2 | --weighted --mask price | --weighted conflicts with --mask
          2 | --weight-feature prize | 'prize'
          2 | --type-fanout user:knows:user | is like user:rates:movie=5,5
          2 | --type-fanout user:knows:user=1 | each of the 3 hops
          2 | --type-fanout user:know:user=1,1,1 | did you mean 'user:knows:user'
          2 | --type-fanout user:knows:user=1,x,1 | 'x' is not an int
          2 | --temporal recent --layer-dependency | they exclude LABOR
          2 | --temporal uniform --all-nodes | --as-of
          2 | --as-of yesterday | ISO-8601
          2 | --window 0 | 1 or more
          2 | --fixed-negatives | needs --negatives
          2 | --negatives 1 --all-nodes | seeds that are edges
          2 | --reverse-type user:buys:item=user:knows:user | cannot be the reverse
          2 | --temporal off --edge-features price | --per-edge-type
          2 | --edge-features price --features-on none | conflicts with --features-on none
          2 | --all-nodes --split test | conflicts with --split
          2 | --layerwise --fanout 2 | conflicts with --fanout
          2 | --layerwise --remainder drop | takes every node
          2 | --ranks 2 | needs --rank
          2 | --ranks 2 --rank 2 | 0 to 1
          2 | --ranks 2 --rank 1 --executors 2 | conflicts with --rank
          2 | --start-batch 99 | the end of the epoch
          2 | --start-epoch 2 --epochs 2 | 3 or more
          2 | --ranks 2 --rank 0 --remainder pad --start-batch 1 | start from 0 or 2
          2 | --gpus 0 | 1 to 1024
          2 | --gpus 2 | conflict with making batches on the CPU
          2 | --gpus 2 --gpu 1 | conflicts with --gpu
          2 | --gpu 1 --executors 2 | conflicts with --executors
          2 | --peer-speedup 0 | not 0
          2 | --cast int8 | --cast is one of float32, float16, bfloat16, not 'int8'
          2 | --gpu-reserve lots | '--gpu-reserve': 'lots' is not a size
          2 | --host-processes 0 | not 0
          2 | --dump-views coo | needs --dump
          2 | --attach TMP/h.npy | is like hidden=
          2 | --attach h=TMP/h.npy | as type/name
          1 | --attach item/h=TMP/h.npy | each of the 25 nodes
          2 | --seed-type user | needs --seeds
          2 | --seeds TMP/users.txt | needs --seed-type
          2 | --seeds TMP/users.txt --seed-type usr | did you mean 'user'
          2 | --seeds TMP/users.txt --seeds TMP/items.txt --seed-type user | of its own
          1 | --seeds TMP/strays.txt --seed-type user | such as 'u07'
          1 | --seeds TMP/mixed.txt --seed-type item | [i3] could be a header or a seed
          1 | --seeds TMP/doubtful.txt --seed-type user | add --header
          1 | --seeds TMP/pairs.csv --seed-type user | --seed-columns
          1 | --seeds TMP/empty.txt --seed-type user | empty.txt
          1 | --seeds TMP/nothing --seed-type user | no such file
          """)
  void aMistakePrintsItsCause(int status, String flags, String cause) {
    Outcome outcome = Outcome.of(LOAD + flags, temp);
    assertThat(outcome.err()).contains(cause).doesNotContain("\tat ", "Exception");
    assertThat(outcome.status()).isEqualTo(status);
  }
}

package io.graphfeed.loader.internal.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.PeerFailedException;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.TestFeature;
import io.graphfeed.loader.TestRanks;
import io.graphfeed.loader.TypedGraph;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.RowCensus;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.RowSpan;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.placement.PlacementPlan.Cache;
import io.graphfeed.loader.internal.placement.PlacementPlan.Placed;
import io.graphfeed.loader.internal.shard.ShardedArray;
import io.graphfeed.loader.internal.shard.Sharding;
import io.graphfeed.loader.internal.shard.Shards;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every {@link RowSource} must do. The expected bytes are those that the test wrote. */
class RowSourceContractTest {
  private static final int[] ROWS = {700, 90};
  private static final byte UNTOUCHED = 0x5A;

  // Two feature groups, with odd row sizes, one beyond a disk block, and floats of three widths.
  private static final List<TestFeature> STORED =
      List.of(
          TestFeature.of("a", "one", DType.UINT8, ROWS[0], 1),
          TestFeature.of("a", "odd", DType.UINT8, ROWS[0], 131),
          TestFeature.of("a", "double", DType.FLOAT64, ROWS[0], 3),
          TestFeature.of("b", "long", DType.UINT8, ROWS[1], 4099),
          bfloats("b", "half", ROWS[1], 7),
          TestFeature.of("b", "single", DType.FLOAT32, ROWS[1], 5));

  /** Add a new source here. */
  enum Kind {
    MAPPED,
    PINNED,
    DISK,
    /** Each group has mapped features and features on disk. */
    MIXED,
    CACHED_DISK,
    /** It holds a few rows of the first group and none of the second. */
    TINY_CACHE,
    WARMED_CACHE,
    /** The cache is in front of a source that is not the disk. */
    CACHED_MEMORY,
    /** This is the second of three hosts. */
    SHARDED,
    CACHED_SHARDED
  }

  private final Scope scope = new Scope();
  private final Random random = new Random(1);
  private final BatchCounters counters = new BatchCounters();
  private Sharding sharding = Sharding.NONE;
  private GraphDataset data;
  private SharedResources.Lease shared;

  private static TestFeature bfloats(String type, String name, int rows, int width) {
    byte[][] bytes = new byte[rows][];
    Random random = new Random(2);
    for (int row = 0; row < rows; row++) {
      ByteBuffer out = ByteBuffer.allocate(Short.BYTES * width).order(ByteOrder.LITTLE_ENDIAN);
      // Finite and positive, so that no NaN's bits are compared.
      random.ints(width, 0, 0x7F80).forEach(bits -> out.putShort((short) bits));
      bytes[row] = out.array();
    }
    return new TestFeature(type, name, DType.BFLOAT16, width, bytes);
  }

  @BeforeEach
  void writeDataset(@TempDir Path directory) {
    TypedGraph graph =
        new TypedGraph()
            .withNodes("a", ROWS[0])
            .withNodes("b", ROWS[1])
            .withEdges("a:e:b", List.of(new TypedGraph.Edge(0, 0)));
    STORED.forEach(graph::withFeature);
    data = scope.own(graph.write(directory));
    shared = scope.own(data.resources().lease());
  }

  @AfterEach
  void close() {
    scope.close();
  }

  private static int groupOf(TestFeature feature) {
    return feature.type().equals("a") ? 0 : 1;
  }

  private StoredArray array(int index) {
    return data.feature(STORED.get(index).type() + "/" + STORED.get(index).name());
  }

  private RowSpan ownRows(int index) {
    ShardedArray shard = sharding.features().get(array(index));
    return shard == null ? RowSpan.NONE : new RowSpan(shard.first(), shard.end());
  }

  private void shard() {
    Shards shards = scope.own(new TestRanks("a", "b", "c")).share(data, 1).get(1);
    Map<StoredArray, ShardedArray> held = new HashMap<>();
    data.features().values().forEach(array -> held.put(array, shards.hold(array)));
    sharding = new Sharding(shards, false, held, "as requested");
  }

  private FeatureCaches plan(IntFunction<Placement> on, List<Long> slots) {
    List<HostFeature> features =
        IntStream.range(0, STORED.size())
            .mapToObj(
                i -> new HostFeature(i, array(i), on.apply(i), groupOf(STORED.get(i)), ownRows(i)))
            .toList();
    return new FeatureCaches(
        List.of(),
        features,
        List.of(),
        new Cache(slots, 1, false),
        CachePolicy.LOOKAHEAD,
        List.of());
  }

  private RowSources sources(FeatureCaches plan) {
    List<Placed> placed =
        plan.features().stream()
            .map(one -> new Placed(one.array(), one.on(), false, false, false, one.group()))
            .toList();
    Map<StoredArray, Long> pinned = new HashMap<>();
    for (HostFeature feature : plan.features(one -> one.on() == Placement.PINNED)) {
      byte[] bytes =
          STORED.get(feature.index()).bytesAt(LongStream.range(0, ROWS[feature.group()]).toArray());
      HostBuffer copy = scope.own(new HostBuffer(bytes.length));
      copy.view(0, bytes.length).put(bytes);
      pinned.put(feature.array(), copy.address());
    }
    PlacementPlan placement = new PlacementPlan(List.of(), placed, List.of(), plan, Cache.NONE);
    return new RowSources(new OpenFiles(placement, shared, true), pinned, sharding);
  }

  /** Each call of the result opens a source for one thread. They share any cache. */
  private Supplier<RowSource> opener(Kind kind, boolean cast) {
    Map<DType, FloatCast> casts = new EnumMap<>(DType.class);
    for (DType stored : cast ? List.of(DType.FLOAT64, DType.BFLOAT16) : List.<DType>of()) {
      casts.put(stored, new FloatCast(stored, DType.FLOAT32));
    }
    if (kind.name().contains("SHARDED")) {
      shard();
    }
    FeatureCaches plan =
        plan(
            index ->
                switch (kind) {
                  case MAPPED -> Placement.CPU;
                  case PINNED -> Placement.PINNED;
                  case MIXED -> index % 2 == 0 ? Placement.DISK : Placement.CPU;
                  case SHARDED, CACHED_SHARDED -> Placement.SHARDED;
                  default -> Placement.DISK;
                },
            kind == Kind.TINY_CACHE ? List.of(3L, 0L) : List.of(200L, 90L));
    RowSources sources = sources(plan);
    if (!kind.name().contains("CACHE")) {
      return () -> sources.open(plan.features(), null, casts);
    }
    SharedRamCache cache = scope.own(new SharedRamCache(plan, sources));
    if (kind == Kind.WARMED_CACHE) {
      cache.warmup.runOnce(this::everyRowOnce);
    } else if (kind == Kind.CACHED_MEMORY) {
      FeatureCaches mapped = plan(index -> Placement.CPU, List.of());
      RowSources memory = sources(mapped);
      return () ->
          new CastingRowSource(
              new CachedRowSource(cache, memory.open(mapped.features())), plan.features(), casts);
    }
    return () -> sources.open(plan.features(), cache, casts);
  }

  private RowSource open(Kind kind, boolean cast) {
    return scope.own(opener(kind, cast).get());
  }

  private RowCensus everyRowOnce() {
    RowCensus census = new RowCensus(List.of((long) ROWS[0], (long) ROWS[1]));
    for (int group = 0; group < ROWS.length; group++) {
      census.of(group).add(list(scope, LongStream.range(0, ROWS[group]).toArray(), true, null));
    }
    return census;
  }

  private static RowList list(Scope owner, long[] rows, boolean wide, int[] places) {
    long address = owner.own(new HostBuffer(12L * rows.length)).address();
    long placesAddress = address + 8L * rows.length;
    for (int i = 0; i < rows.length; i++) {
      Memory.putIndex(address, i, wide, rows[i]);
      Memory.putInt(placesAddress, i, places == null ? 0 : places[i]);
    }
    return new RowList(false)
        .view(address, wide, rows.length)
        .placedAt(places == null ? 0 : placesAddress);
  }

  private static byte[] expected(TestFeature feature, long row, boolean cast) {
    byte[] bytes = feature.bytesAt(row);
    if (!cast || !feature.dtype().isFloatingPoint()) {
      return bytes;
    }
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer out =
        ByteBuffer.allocate(Float.BYTES * feature.width()).order(ByteOrder.LITTLE_ENDIAN);
    while (in.hasRemaining()) {
      switch (feature.dtype()) {
        case FLOAT64 -> out.putFloat((float) in.getDouble());
        case BFLOAT16 -> out.putInt(in.getShort() << 16);
        default -> out.putFloat(in.getFloat());
      }
    }
    return out.array();
  }

  /** With {@code scattered}, the rows go to every other place, in reverse. */
  private static void assertReads(
      RowSource source,
      long[][] rows,
      boolean wide,
      boolean cast,
      boolean scattered,
      BatchCounters counters,
      Runnable afterPlan) {
    try (Scope memory = new Scope()) {
      List<RowList> lists = new ArrayList<>();
      for (long[] group : rows) {
        int[] places = IntStream.range(0, group.length).map(i -> 2 * (group.length - i)).toArray();
        lists.add(list(memory, group, wide, scattered ? places : null));
      }
      List<byte[]> wanted = new ArrayList<>();
      List<HostBuffer> targets = new ArrayList<>();
      for (TestFeature feature : STORED) {
        long[] listed = rows[groupOf(feature)];
        int rowBytes = expected(feature, 0, cast).length;
        byte[] bytes = new byte[(2 * listed.length + 2) * rowBytes];
        Arrays.fill(bytes, UNTOUCHED);
        targets.add(memory.own(new HostBuffer(bytes.length)));
        targets.get(wanted.size()).view(0, bytes.length).put(bytes);
        for (int i = 0; i < listed.length; i++) {
          int place = scattered ? 2 * (listed.length - i) : i;
          System.arraycopy(
              expected(feature, listed[i], cast), 0, bytes, place * rowBytes, rowBytes);
        }
        wanted.add(bytes);
      }
      BatchRows batch = new BatchRows(source, lists::get);
      batch.renew();
      source.plan(batch, List.of());
      afterPlan.run();
      source.read(batch, targets.stream().mapToLong(HostBuffer::address).toArray(), counters);
      for (int i = 0; i < wanted.size(); i++) {
        ByteBuffer found = targets.get(i).view(0, wanted.get(i).length);
        assertThat(found.mismatch(ByteBuffer.wrap(wanted.get(i))))
            .as("first wrong byte of " + STORED.get(i).name())
            .isEqualTo(-1);
      }
    }
  }

  private void assertReads(RowSource source, long[] first, long[] second) {
    assertReads(source, new long[][] {first, second}, true, false, false, counters, () -> {});
  }

  // Small ranges give many repeats.
  private static long[][] randomRows(Random random) {
    return Arrays.stream(ROWS)
        .mapToObj(rows -> random.longs(random.nextInt(150), 0, 1 + random.nextInt(rows)).toArray())
        .toArray(long[][]::new);
  }

  @ParameterizedTest
  @EnumSource
  void anyRowsArriveInTheirPlacesWithEitherIdWidthCastOrNot(Kind kind) {
    for (boolean cast : List.of(false, true)) {
      RowSource source = open(kind, cast);
      for (int batch = 0; batch < 24; batch++) {
        assertReads(
            source, randomRows(random), batch % 2 == 0, cast, batch % 3 == 0, counters, () -> {});
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void emptyListsRepeatsAndTheOutermostRowsAreRead(Kind kind) {
    RowSource source = open(kind, false);
    assertReads(source, new long[0], new long[0]);
    assertThat(counters.diskBytes).isZero();
    assertReads(source, new long[] {699, 0, 699, 699, 0}, new long[0]);
    assertReads(source, new long[0], new long[] {89, 89, 0});
    assertReads(source, LongStream.range(0, 700).toArray(), LongStream.range(0, 90).toArray());
  }

  @ParameterizedTest
  @EnumSource
  void threadsReadAtOnceThroughSourcesOfTheirOwn(Kind kind) {
    Supplier<RowSource> opener = opener(kind, false);
    IntConsumer work =
        seed -> {
          Random own = new Random(seed);
          try (RowSource source = opener.get()) {
            for (int batch = 0; batch < 20; batch++) {
              assertReads(
                  source, randomRows(own), true, false, false, new BatchCounters(), () -> {});
            }
          }
        };
    IntStream.range(0, 3)
        .mapToObj(
            seed ->
                CompletableFuture.runAsync(
                    () -> work.accept(seed), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** A cache has then promised the later batch rows that the earlier one has yet to store. */
  @ParameterizedTest
  @EnumSource
  void aBatchMayBeginItsReadBeforeOneThatWasPlannedEarlier(Kind kind) throws Exception {
    Supplier<RowSource> opener = opener(kind, false);
    long[][] rows = {{650, 3, 651}, {7}};
    RowSource other = scope.own(opener.get());
    FutureTask<Void> later =
        new FutureTask<>(
            () -> assertReads(other, rows, true, false, false, new BatchCounters(), () -> {}),
            null);
    Runnable overtake =
        () -> {
          Thread thread = new Thread(later);
          thread.start();
          while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
          }
        };
    assertReads(scope.own(opener.get()), rows, true, false, false, counters, overtake);
    later.get();
  }

  /** A pinned copy has left its file behind. */
  @ParameterizedTest
  @EnumSource(names = "PINNED", mode = EnumSource.Mode.EXCLUDE)
  void aFileThatIsWrittenToFailsTheRead(Kind kind) throws IOException {
    RowSource source = open(kind, false);
    assertReads(source, new long[] {1}, new long[] {2});
    Path file = array(1).file();
    FileTime before = Files.getLastModifiedTime(file);
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.write(ByteBuffer.allocate(131), array(1).dataOffset());
    }
    // The system's clock may not have ticked since the file was first written.
    Files.setLastModifiedTime(file, FileTime.fromMillis(before.toMillis() + 2000));
    assertFailsFor(file, source);
  }

  @ParameterizedTest
  @EnumSource(names = "PINNED", mode = EnumSource.Mode.EXCLUDE)
  void aFileThatIsCutFailsTheRead(Kind kind) throws IOException {
    RowSource source = open(kind, false);
    try (FileChannel channel = FileChannel.open(array(1).file(), StandardOpenOption.WRITE)) {
      channel.truncate(5000);
    }
    assertFailsFor(array(1).file(), source);
  }

  private void assertFailsFor(Path file, RowSource source) {
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> assertReads(source, new long[] {0, 699}, new long[0]))
          .isInstanceOfAny(DatasetException.class, PeerFailedException.class)
          .hasMessageContainingAll(file.toString(), "changed");
    }
  }

  @Test
  void aCacheAsksTheDiskOnlyForWhatItLacksAndCountsEachRowOfAGroupOnce() {
    RowSource source = open(Kind.CACHED_DISK, false);
    assertReads(source, new long[] {5, 6, 7}, new long[] {1});
    long bytes = counters.diskBytes;
    assertThat(bytes).isPositive();
    assertReads(source, new long[] {7, 5}, new long[] {1});
    assertThat(counters.diskBytes).isEqualTo(bytes);
    assertThat(List.of(counters.cpuLookups, counters.cpuMisses)).containsExactly(7L, 4L);
  }

  @Test
  void aWarmedCacheHitsAtOnce() {
    assertReads(open(Kind.WARMED_CACHE, false), new long[] {0, 199, 200}, new long[] {89});
    assertThat(List.of(counters.cpuLookups, counters.cpuMisses)).containsExactly(4L, 1L);
  }
}

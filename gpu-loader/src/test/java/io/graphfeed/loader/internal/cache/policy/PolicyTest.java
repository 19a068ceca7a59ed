package io.graphfeed.loader.internal.cache.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.RowSpan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyTest {
  private static final int ROWS = 300;

  private final Scope scope = new Scope();

  @AfterEach
  void freeMemory() {
    scope.close();
  }

  /** A policy whose slots hold row numbers, so that a wrong slot shows. */
  private final class Cache {
    private final DirectoryLookup lookup;
    private final LookaheadWindow window = new LookaheadWindow(LookaheadWindow.RAM_BITS);
    private final Foresight sight = new Foresight();
    private final long[] slots;
    private final long found = scope.own(new HostBuffer(28 * ROWS)).address();
    private final long kept = scope.own(new HostBuffer(28 * ROWS)).address();

    Cache(CachePolicy kind, int size) {
      this(kind, size, ReadAhead.Limits.NONE);
    }

    Cache(CachePolicy kind, int size, ReadAhead.Limits limits) {
      lookup =
          scope.own(
              new DirectoryLookup(
                  scope.own(new CacheDirectory(kind, ROWS, RowSpan.NONE, size, limits))));
      slots = new long[size];
      Arrays.fill(slots, -1);
    }

    List<Long> misses(BatchRows rows, List<BatchRows> upcoming) {
      window.advance(rows, upcoming);
      sight.copy(window, upcoming.size());
      lookup.foresee(sight, upcoming, 0, null);
      RowList batch = rows.of(0);
      lookup.prepare(batch, found, kept);
      lookup.run(0);
      List<Long> misses = new ArrayList<>();
      for (int i = 0; i < batch.count(); i++) {
        if (Memory.getInt(found, i) == EvictionPolicy.NONE) {
          misses.add(batch.row(i));
        } else {
          assertThat(slots[Memory.getInt(found, i)]).isEqualTo(batch.row(i));
        }
      }
      for (int i = 0; i < batch.count(); i++) {
        if (Memory.getInt(kept, i) != EvictionPolicy.NONE) {
          slots[Memory.getInt(kept, i)] = batch.row(i);
        }
      }
      RowList ahead = lookup.rowsAhead();
      IntStream.range(0, ahead.count()).forEach(i -> slots[ahead.place(i)] = ahead.row(i));
      assertThat(Arrays.stream(slots).filter(row -> row >= 0).distinct().count())
          .isEqualTo(Arrays.stream(slots).filter(row -> row >= 0).count());
      return misses;
    }
  }

  private BatchRows list(Object reader, long... rows) {
    return list(reader, true, rows);
  }

  private BatchRows list(Object reader, boolean distinct, long[] rows) {
    long address = scope.own(new HostBuffer(8L * rows.length)).address();
    IntStream.range(0, rows.length).forEach(i -> Memory.putLong(address, i, rows[i]));
    RowList list = new RowList(distinct).view(address, true, rows.length);
    BatchRows batch = new BatchRows(reader, group -> list);
    batch.renew();
    return batch;
  }

  private static List<long[]> skewedBatches(long seed, int count, int least, int most) {
    Random random = new Random(seed);
    return Stream.generate(
            () ->
                LongStream.generate(() -> (long) (ROWS * Math.pow(random.nextDouble(), 3)))
                    .distinct()
                    .limit(least + random.nextInt(most - least + 1))
                    .toArray())
        .limit(count)
        .toList();
  }

  private AccessTrace trace(List<long[]> batches) {
    AccessTrace trace = scope.own(new AccessTrace(ROWS));
    batches.forEach(trace::add);
    return trace;
  }

  @ParameterizedTest
  @EnumSource(value = CachePolicy.class, names = "LOOKAHEAD", mode = EnumSource.Mode.EXCLUDE)
  void aClassicPolicyMissesWhatItsModelMisses(CachePolicy kind) {
    for (int size : new int[] {1, 2, 9, 10, 37, 120, ROWS}) {
      for (int most : new int[] {1, 60}) {
        Cache cache = new Cache(kind, size);
        NaiveCaches.Model model = NaiveCaches.of(kind, size);
        for (long[] rows : skewedBatches(size, most == 1 ? 2000 : 150, 0, most)) {
          List<Long> expected = Arrays.stream(rows).boxed().filter(row -> !model.hit(row)).toList();
          expected.forEach(model::insert);
          assertThat(cache.misses(list(this, rows), List.of()))
              .as("size %d", size)
              .isEqualTo(expected);
        }
      }
    }
  }

  /** About four times as long, with the rows' first occurrences in the same order. */
  private static long[] withRepeats(long[] rows, Random random) {
    return IntStream.range(0, rows.length)
        .flatMap(i -> IntStream.concat(IntStream.of(i), random.ints(random.nextInt(7), 0, i + 1)))
        .mapToLong(i -> rows[i])
        .toArray();
  }

  @ParameterizedTest
  @EnumSource(value = CachePolicy.class, names = "LOOKAHEAD", mode = EnumSource.Mode.EXCLUDE)
  void aClassicPolicyTakesARowsRepeatsAsOneRequest(CachePolicy kind) {
    Random random = new Random(1);
    for (int size : new int[] {1, 10, 120, ROWS}) {
      Cache cache = new Cache(kind, size);
      NaiveCaches.Model model = NaiveCaches.of(kind, size);
      for (long[] rows : skewedBatches(size, 100, 0, 40)) {
        List<Long> missed = Arrays.stream(rows).boxed().filter(row -> !model.hit(row)).toList();
        missed.forEach(model::insert);
        long[] repeated = withRepeats(rows, random);
        assertThat(cache.misses(list(this, false, repeated), List.of()))
            .isEqualTo(Arrays.stream(repeated).boxed().filter(missed::contains).toList());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 40, 80})
  void lookaheadIsStillOptimalWithRepeats(int size) {
    Random random = new Random(size);
    List<long[]> batches = skewedBatches(size, LookaheadWindow.MAX_BATCHES + 1, 40, 40);
    List<BatchRows> lists =
        batches.stream().map(rows -> list(this, false, withRepeats(rows, random))).toList();
    Cache cache = new Cache(CachePolicy.LOOKAHEAD, size);
    long misses = 0;
    for (int i = 0; i < lists.size(); i++) {
      misses += Set.copyOf(cache.misses(lists.get(i), lists.subList(i + 1, lists.size()))).size();
    }
    assertThat(misses).isEqualTo(beladyMisses(batches, size, false));
  }

  @Test
  void repeatsAreNotUses() {
    Cache cache = new Cache(CachePolicy.LOOKAHEAD, 1);
    try (RowFrequencies frequencies = new RowFrequencies(ROWS)) {
      for (long[] rows : new long[][] {{5}, {5}, {6, 6, 6, 6}}) {
        cache.misses(list(this, false, rows), List.of());
        frequencies.add(list(this, false, rows).of(0));
      }
      assertThat(List.of(frequencies.of(5), frequencies.of(6))).containsExactly(2, 1);
    }
    assertThat(cache.misses(list(this, 5, 6), List.of())).containsExactly(6L);
    assertThat(trace(List.of(new long[] {3, 4, 3, 3})).lookups(0)).isEqualTo(2);
  }

  /** Keeps the rows with the nearest next use, from the best contents or from none. */
  private static long beladyMisses(List<long[]> batches, int size, boolean preloaded) {
    Set<Long> held = new HashSet<>();
    if (preloaded) {
      LongStream.range(0, ROWS).forEach(held::add);
    }
    long misses = 0;
    for (int now = 0; now < batches.size(); now++) {
      List<long[]> future = batches.subList(now, batches.size());
      held.retainAll(
          held.stream()
              .sorted(Comparator.comparing(row -> firstUse(future, row)))
              .limit(size)
              .toList());
      misses += Arrays.stream(batches.get(now)).filter(held::add).count();
    }
    return misses;
  }

  private static int firstUse(List<long[]> batches, long row) {
    return (int)
        batches.stream().takeWhile(rows -> Arrays.stream(rows).noneMatch(r -> r == row)).count();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 40, 80})
  void lookaheadIsOptimalWhenItSeesTheWholeFuture(int size) {
    List<long[]> batches = skewedBatches(size, LookaheadWindow.MAX_BATCHES + 1, 40, 70);
    assertThat(trace(batches).misses(CachePolicy.LOOKAHEAD, size, LookaheadWindow.MAX_BATCHES, 0))
        .isEqualTo(beladyMisses(batches, size, false));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30, 100, 200})
  void theOptimumIsBeladysAndLookaheadComesClosest(int size) {
    List<long[]> batches = skewedBatches(size, 60, 10, 50);
    AccessTrace trace = trace(batches);
    assertThat(trace.fewestMisses(size, 20))
        .isEqualTo(beladyMisses(batches.subList(20, 60), size, true));
    long lookahead = trace.misses(CachePolicy.LOOKAHEAD, size, 8, 20);
    assertThat(lookahead).isGreaterThanOrEqualTo(trace.fewestMisses(size, 20));
    for (CachePolicy classic :
        List.of(CachePolicy.S3_FIFO, CachePolicy.SIEVE, CachePolicy.LRU, CachePolicy.CLOCK)) {
      assertThat(lookahead).as(classic.toString()).isLessThan(trace.misses(classic, size, 0, 20));
    }
  }

  @Test
  void lookaheadKeepsItsSlotsRightForReadersThatInterleaveAndSkip() {
    Random random = new Random(1);
    Cache cache = new Cache(CachePolicy.LOOKAHEAD, 90);
    List<List<BatchRows>> readers = new ArrayList<>();
    for (int reader = 0; reader < 4; reader++) {
      Integer name = reader;
      readers.add(
          new ArrayList<>(
              skewedBatches(reader, 400, 0, 30).stream().map(rows -> list(name, rows)).toList()));
    }
    long lookups = 0;
    long misses = 0;
    for (int step = 0; step < 500; step++) {
      List<BatchRows> queue = readers.get(random.nextInt(1 + random.nextInt(4)));
      queue.subList(0, random.nextInt(40) == 0 ? 7 : 0).clear();
      BatchRows batch = queue.remove(0);
      lookups += batch.of(0).count();
      misses += cache.misses(batch, queue.subList(0, 6)).size();
    }
    assertThat(misses).isBetween(lookups / 10, lookups * 4 / 10);
  }

  @Test
  void rowsOfBatchesThatNeverComeLoseTheirPlace() {
    for (boolean sameReader : new boolean[] {true, false}) {
      Cache cache = new Cache(CachePolicy.LOOKAHEAD, 1);
      cache.misses(list("first", 5), List.of(list("first", 5)));
      String reader = sameReader ? "first" : "second";
      long misses =
          IntStream.range(0, 100).map(i -> cache.misses(list(reader, 6), List.of()).size()).sum();
      // The same reader shows at once that it skipped the batch; another must outwait it.
      assertThat(misses).isBetween(sameReader ? 1L : 20L, sameReader ? 2L : 30L);
    }
  }

  @Test
  void aMissReadsAheadTheWantedRowsThatFollowItClosely() {
    Cache cache = new Cache(CachePolicy.LOOKAHEAD, 20, new ReadAhead.Limits(2, 20));
    List<BatchRows> batches =
        List.of(list(this, 100), list(this, 103, 97, 200), list(this, 106, 110, 93));
    assertThat(cache.misses(batches.get(0), batches.subList(1, 3))).containsExactly(100L);
    assertThat(cache.misses(batches.get(1), batches.subList(2, 3))).containsExactly(200L);
    assertThat(cache.misses(batches.get(2), List.of())).containsExactly(110L, 93L);
  }

  @Test
  void useCountsFadeSoThatANewWorkloadGetsIn() {
    Cache cache = new Cache(CachePolicy.LOOKAHEAD, 1);
    long misses = 0;
    for (long row = 0; row < 2; row++) {
      BatchRows batch = list(this, row);
      for (int i = 0; i < 70_000; i++) {
        misses += cache.misses(batch, List.of()).size();
      }
    }
    assertThat(misses).isBetween(2L, 20_000L);
  }
}

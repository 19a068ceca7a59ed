package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.PartitionTurns;
import io.graphfeed.loader.internal.cache.RowCensus;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.RowSpan;
import io.graphfeed.loader.internal.cache.policy.CacheDirectory;
import io.graphfeed.loader.internal.cache.policy.DirectoryLookup;
import io.graphfeed.loader.internal.cache.policy.Foresight;
import io.graphfeed.loader.internal.cache.policy.ReadAhead;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Keeps rows of the features on disk or on other hosts in off-heap RAM. Each feature group has its
 * own slots and directory, and a slot holds a row of each of the group's features. Threads use it
 * through a {@link RamLookup} each, and copy rows in and out in the order of their turns.
 */
public final class RamCache implements AutoCloseable {
  private static final int WARM_CHUNK_ROWS = 1 << 18;
  // Each fetch holds the rows that it reads ahead until its turn to store them.
  private static final long READ_AHEAD_BYTES = 32 << 20;
  // Reading through this much costs a disk about what another request does.
  private static final int READ_AHEAD_GAP_BYTES = 8 << 10;
  private static final int LEAST_ROW_BYTES = 64;

  final List<HostFeature> features;
  final int[] slots;
  final CacheDirectory[] directories;
  final PartitionTurns lookups;
  private final HostBuffer[] rows;
  private final LookaheadWindow window = new LookaheadWindow(LookaheadWindow.RAM_BITS);
  private final Scope scope = new Scope();

  public RamCache(FeatureCaches plan) {
    features = plan.features(HostFeature::behindRamCache);
    slots = plan.ram().sizes().stream().mapToInt(Long::intValue).toArray();
    directories = new CacheDirectory[slots.length];
    rows = new HostBuffer[plan.features().size()];
    for (HostFeature feature : features) {
      rows[feature.index()] = scope.orClose(() -> allocate(feature, plan.ramPolicy()));
    }
    lookups =
        new PartitionTurns(groups().map(group -> directories[group].partitions()).max().orElse(1));
  }

  private HostBuffer allocate(HostFeature feature, CachePolicy kind) {
    int group = feature.group();
    if (holds(group) && directories[group] == null) {
      RowSpan own = HostFeature.ownRows(features, group);
      directories[group] =
          scope.own(
              new CacheDirectory(
                  kind, feature.array().rows(), own, slots[group], readAhead(group)));
    }
    return scope.own(new HostBuffer(slots[group] * feature.rowBytes()));
  }

  // Only a disk gains, and only if a request costs it more than a row's bytes do.
  private ReadAhead.Limits readAhead(int group) {
    List<HostFeature> own = features.stream().filter(one -> one.group() == group).toList();
    long widest = own.stream().mapToLong(HostFeature::rowBytes).reduce(LEAST_ROW_BYTES, Math::max);
    if (widest > READ_AHEAD_GAP_BYTES || own.stream().anyMatch(one -> one.on() != Placement.DISK)) {
      return ReadAhead.Limits.NONE;
    }
    long slotBytes = Math.max(LEAST_ROW_BYTES, HostFeature.slotBytes(own, group));
    return new ReadAhead.Limits(
        (int) (READ_AHEAD_GAP_BYTES / widest), (int) (READ_AHEAD_BYTES / slotBytes));
  }

  /** Whether the group has slots. */
  public boolean holds(int group) {
    return group < slots.length && slots[group] > 0;
  }

  private IntStream groups() {
    return IntStream.range(0, slots.length).filter(this::holds);
  }

  /** Gives a batch its turn, and the window as it is then. */
  synchronized long begin(BatchRows batch, List<BatchRows> upcoming, Foresight sight) {
    long turn = lookups.of(0).take();
    window.advance(batch, upcoming);
    sight.copy(window, upcoming.size());
    return turn;
  }

  /** Fails every later lookup. */
  public void fail(Throwable cause) {
    lookups.fail(cause);
  }

  /** The feature's cached rows, by slot. */
  public HostBuffer rows(HostFeature feature) {
    return rows[feature.index()];
  }

  /** Fills a new cache with each group's most frequent rows, after those that GPUs hold. */
  public void warm(RowCensus census, IntToLongFunction rowsOnGpus, RowSources sources) {
    try (RowSource source = sources.open(features)) {
      groups()
          .forEach(group -> warm(group, census.of(group), rowsOnGpus.applyAsLong(group), source));
    }
  }

  private void warm(int group, RowFrequencies frequencies, long onGpus, RowSource source) {
    long[] targets =
        Arrays.stream(rows).mapToLong(one -> one == null ? 0 : one.address()).toArray();
    directories[group].expect(frequencies);
    try (DirectoryLookup lookup = new DirectoryLookup(directories[group]);
        RowCopyList admitted = new RowCopyList();
        HostBuffer found = new HostBuffer((long) Integer.BYTES * WARM_CHUNK_ROWS);
        HostBuffer kept = new HostBuffer((long) Integer.BYTES * WARM_CHUNK_ROWS)) {
      Consumer<RowList> store =
          chosen -> {
            lookup.prepare(chosen, found.address(), kept.address());
            IntStream.range(0, lookup.partitions()).forEach(lookup::run);
            admitted.reset(chosen.count() + 1L);
            for (int i = 0; i < chosen.count(); i++) {
              int slot = Memory.getInt(kept.address(), i);
              admitted.addIf(~slot >>> 31, chosen.row(i), slot);
            }
            source.readGroup(group, admitted.as(true), targets);
          };
      RowSpan own = HostFeature.ownRows(features, group);
      if (own.length() == 0) {
        frequencies.mostFrequent(onGpus, slots[group], WARM_CHUNK_ROWS, store);
      } else {
        try (RowFrequencies remote = frequencies.without(own)) {
          // GPUs cache this host's rows too.
          long skipped = (long) (onGpus * (1 - (double) own.length() / remote.rowCount()));
          remote.mostFrequent(skipped, slots[group], WARM_CHUNK_ROWS, store);
        }
      }
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}

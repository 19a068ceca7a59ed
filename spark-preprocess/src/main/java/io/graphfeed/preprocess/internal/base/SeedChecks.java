package io.graphfeed.preprocess.internal.base;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.preprocess.internal.attributes.SeedRows;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fingerprints a task's seeds, and counts the stored seeds that a job would lose. */
final class SeedChecks {
  /** A set of seeds in the dataset. With {@code times}, those tell its seeds apart too. */
  record StoredSet(String type, StoredRows rows, int ends, @Nullable StoredRows times)
      implements Serializable {}

  private record RowRange(StoredSet set, long first, long count) implements Serializable {}

  private SeedChecks() {}

  static long fingerprint(SeedRows seeds, boolean withTimes) {
    long sum = 0;
    for (int row = 0; row < seeds.splits().size(); row++) {
      long place = seeds.splits().get(row);
      if (place != 0 || !seeds.labels().isAbsent(row)) {
        for (LongList end : seeds.ends()) {
          place = Hash.at(place, end.get(row));
        }
        place = withTimes ? Hash.at(place, seeds.times().get(row)) : place;
        sum += ValueDigest.hash(place, seeds.labels().raw(row));
      }
    }
    return sum;
  }

  /** How many of the stored seeds the parts lack, or have no label for. */
  static long countLost(
      JobContext run, List<StoredSet> stored, List<SeedRows.Part> parts, boolean labelled) {
    // A task holds these as objects, which are many times larger.
    int step = Math.max(1, run.workspace().taskIds() / 4);
    List<RowRange> ranges = new ArrayList<>();
    for (StoredSet set : stored) {
      for (long row = 0; row < set.rows.rows(); row += step) {
        ranges.add(new RowRange(set, row, Math.min(step, set.rows.rows() - row)));
      }
    }
    boolean timed = stored.stream().allMatch(set -> set.times != null);
    long seeds = ranges.stream().mapToLong(RowRange::count).sum();
    return run.sharedTasks(ranges)
        .flatMap(SeedChecks::keys)
        .subtract(
            run.sharedTasks(parts).flatMap(part -> keys(part, labelled, timed)),
            Math.toIntExact(1 + seeds / step))
        .count();
  }

  private static Iterator<String> keys(RowRange range) {
    StoredSet set = range.set;
    boolean wide = set.rows.rowBytes() == set.ends * Long.BYTES;
    List<String> keys = new ArrayList<>();
    set.rows.read(
        range.first,
        range.count,
        (row, number) -> {
          ByteBuffer ends = ByteBuffer.wrap(row).order(ByteOrder.LITTLE_ENDIAN);
          keys.add(key(set.type, set.ends, end -> wide ? ends.getLong() : ends.getInt()));
        });
    if (set.times != null) {
      set.times.read(
          range.first,
          range.count,
          (row, number) -> {
            int at = (int) (number - range.first);
            keys.set(at, keys.get(at) + "@" + ElementBytes.bits(DType.INT64, row, 0));
          });
    }
    return keys.iterator();
  }

  private static Iterator<String> keys(SeedRows.Part part, boolean labelled, boolean timed) {
    SeedRows seeds = part.seeds().load();
    return IntStream.range(0, seeds.splits().size())
        .filter(row -> !labelled || !seeds.labels().isAbsent(row))
        .mapToObj(
            row ->
                key(part.type(), seeds.ends().size(), end -> seeds.ends().get(end).get(row))
                    + (timed ? "@" + seeds.times().get(row) : ""))
        .iterator();
  }

  private static String key(String type, int ends, IntToLongFunction rowOfEnd) {
    StringBuilder key = new StringBuilder(type);
    for (int end = 0; end < ends; end++) {
      key.append(':').append(rowOfEnd.applyAsLong(end));
    }
    return key.toString();
  }
}

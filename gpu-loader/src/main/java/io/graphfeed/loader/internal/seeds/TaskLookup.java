package io.graphfeed.loader.internal.seeds;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.SeedSet;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.Task;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.graph.DerivedArray;
import io.graphfeed.loader.internal.graph.GraphTypes;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives listed nodes the labels and times that they have in a task. A node may be its seed at many
 * times, so a node that is listed with a time takes only the label of that time.
 *
 * @param asOf the time of all listed nodes, if they were given one
 */
record TaskLookup(GraphDataset dataset, Task task, @Nullable Long asOf, Scope owner) {
  // With every bit set, an integer is -1 and a float is NaN.
  private static final byte NO_LABEL = -1;

  /** The named task, or else the first that has nodes of a listed type, preferring labels. */
  static @Nullable Task taskFor(
      GraphDataset dataset, List<SeedArrays> lists, @Nullable String name) {
    List<String> types = lists.stream().map(SeedArrays::type).toList();
    List<Task> fitting =
        dataset.tasks().stream()
            .filter(task -> !task.onEdges() && task.types().stream().anyMatch(types::contains))
            .toList();
    if (name == null) {
      return fitting.stream()
          .filter(task -> someLabels(task).isPresent())
          .findFirst()
          .or(() -> fitting.stream().findFirst())
          .orElse(null);
    }
    require(
        fitting.contains(dataset.task(name)),
        "task '%s' has no nodes of %s, so it has no labels for the listed seeds",
        name,
        types);
    return dataset.task(name);
  }

  private static Optional<StoredArray> someLabels(Task task) {
    return task.allSets().stream().flatMap(set -> set.labels().stream()).findFirst();
  }

  /** The list, with what it lacks. */
  SeedArrays complete(SeedArrays list, boolean withTimes) {
    long[] rows = longs(list.seeds());
    long[] at =
        asOf != null
            ? LongStream.generate(asOf::longValue).limit(rows.length).toArray()
            : list.times() == null ? null : longs(list.times());
    return new SeedArrays(
        list.type(),
        list.seeds(),
        list.labels() != null ? list.labels() : labels(list.type(), rows, at),
        list.times() == null && withTimes ? times(list.type(), rows) : list.times(),
        list.timesAreIntegers(),
        null);
  }

  private static long[] longs(StoredArray array) {
    try (MappedArray values = array.map()) {
      return LongStream.range(0, values.length()).map(values::getLong).toArray();
    }
  }

  private @Nullable StoredArray labels(String type, long[] rows, long @Nullable [] at) {
    StoredArray model = someLabels(task).orElse(null);
    if (model == null) {
      return null;
    }
    long[] shape = model.shape();
    shape[0] = rows.length;
    return DerivedArray.owned(
        owner,
        model.dtype(),
        shape,
        target -> {
          Memory.fill(target, model.rowBytes() * rows.length, NO_LABEL);
          copyRows(type, rows, at, SeedSet::labels, model, target);
        });
  }

  /** A node that the task lacks has its own time, and with none of that it has no future. */
  private StoredArray times(String type, long[] rows) {
    StoredArray model =
        task.allSets().stream().flatMap(set -> set.times().stream()).findFirst().orElseThrow();
    return DerivedArray.owned(
        owner,
        DType.INT64,
        new long[] {rows.length},
        target -> {
          try (MappedArray own = dataset.nodeTimes(type).map(StoredArray::map).orElse(null)) {
            for (int i = 0; i < rows.length; i++) {
              long time = own == null ? GraphTypes.NO_TIME : own.getLong(rows[i]);
              Memory.putLong(target, i, time == GraphTypes.NO_TIME ? Long.MAX_VALUE : time);
            }
          }
          copyRows(type, rows, null, SeedSet::times, model, target);
        });
  }

  /** Copies one of the task's columns, for those of the rows that are its seeds at their times. */
  private void copyRows(
      String type,
      long[] rows,
      long @Nullable [] at,
      Function<SeedSet, Optional<StoredArray>> column,
      StoredArray model,
      long target) {
    long bytes = model.rowBytes();
    SeedMatches matches = new SeedMatches(rows, at, bytes);
    try (Scope mapped = new Scope()) {
      MappedArray own = dataset.nodeTimes(type).map(StoredArray::map).map(mapped::own).orElse(null);
      for (SeedSet set : task.allSets()) {
        StoredArray stored = set.type().equals(type) ? column.apply(set).orElse(null) : null;
        if (stored != null) {
          require(
              stored.dtype() == model.dtype() && stored.rowBytes() == bytes,
              "the labels of task '%s' differ in type or width; give the seeds their own",
              task.name());
          MappedArray seeds = mapped.own(set.seeds().map());
          MappedArray times = set.times().map(StoredArray::map).map(mapped::own).orElse(null);
          long values = mapped.own(stored.map()).address();
          for (long seed = 0; seed < seeds.length(); seed++) {
            long node = seeds.getLong(seed);
            // A seed at its node's own time says what the node is, whenever that is asked.
            if (times == null || (own != null && own.getLong(node) == times.getLong(seed))) {
              matches.offer(node, values + seed * bytes);
            } else {
              matches.offer(node, times.getLong(seed), values + seed * bytes);
            }
          }
        }
      }
      for (int i = 0; i < rows.length; i++) {
        long address = matches.addressOf(i);
        if (address == SeedMatches.SEVERAL) {
          throw new InvalidOptionException(
              "row %d of '%s' is a seed of task '%s' several times, so it has no one %s"
                  .formatted(
                      rows[i],
                      type,
                      task.name(),
                      at == null && task.hasTimes()
                          ? "time or label; list a time with each seed, or give one for all"
                          : "label; list a label with each seed"));
        }
        if (address != SeedMatches.NONE) {
          Memory.copy(address, target + i * bytes, bytes);
        }
      }
    }
  }
}

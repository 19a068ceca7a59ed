package io.graphfeed.loader.internal.ids;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.ScratchArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;

/**
 * Gives nodes' original ids. A type's id map is read when one of its nodes is first asked for, into
 * temporary files that the dataset's loaders share.
 */
public final class OriginalIds implements AutoCloseable {

  private final GraphDataset dataset;
  private final List<Manifest.NodeType> types;
  private final long[] ends;
  private final Map<Integer, LongFunction<String>> tables = new HashMap<>();
  private final Scope scope = new Scope();
  private boolean closed;

  private OriginalIds(GraphDataset dataset) {
    this.dataset = dataset;
    this.types = dataset.manifest().nodeTypes();
    this.ends = types.stream().mapToLong(Manifest.NodeType::count).toArray();
    Arrays.parallelPrefix(ends, Long::sum);
  }

  public static OriginalIds of(GraphDataset dataset, SharedResources.Lease shared) {
    return shared.get(OriginalIds.class, OriginalIds.class, () -> new OriginalIds(dataset));
  }

  /** The ids of the nodes whose global numbers are {@code offset} more than these. */
  public synchronized List<String> get(long[] nodes, long offset) {
    if (closed) {
      throw new IllegalStateException("the dataset and its loaders are closed");
    }
    return Arrays.stream(nodes).mapToObj(node -> get(node + offset)).toList();
  }

  private String get(long node) {
    int type = 0;
    while (node >= ends[type]) {
      type++;
    }
    return table(type).apply(node - (type == 0 ? 0 : ends[type - 1]));
  }

  /** The ids of one type by row. Threads may use it at once, while their lease is open. */
  public synchronized LongFunction<String> ofType(int type) {
    LongFunction<String> table = table(type);
    long count = types.get(type).count();
    return row -> table.apply(Objects.checkIndex(row, count));
  }

  private LongFunction<String> table(int type) {
    return tables.computeIfAbsent(type, this::read);
  }

  // The files are in no order, so one pass finds where each id goes and another puts it there.
  private LongFunction<String> read(int type) {
    IdMap map = new IdMap(dataset, types.get(type).name());
    if (map.idsAreRows()) {
      return Long::toString;
    }
    Scope files = scope.own(new Scope());
    return files.orClose(
        () -> {
          long starts = files.own(ScratchArray.create(DType.INT64, map.count() + 1)).address();
          map.read((id, row) -> Memory.putLong(starts, row + 1, id.remaining()));
          for (long row = 1; row <= map.count(); row++) {
            Memory.putLong(
                starts, row, Memory.getLong(starts, row - 1) + Memory.getLong(starts, row));
          }
          long bytes = Memory.getLong(starts, map.count());
          long text = files.own(ScratchArray.create(DType.UINT8, bytes)).address();
          map.read(
              (id, row) -> {
                long end = Memory.getLong(starts, row + 1);
                for (long at = Memory.getLong(starts, row); at < end; at++) {
                  Memory.putByte(text, at, id.get());
                }
              });
          return row -> decode(text, Memory.getLong(starts, row), Memory.getLong(starts, row + 1));
        });
  }

  private static String decode(long text, long start, long end) {
    byte[] bytes = new byte[(int) (end - start)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = Memory.getByte(text, start + i);
    }
    return new String(bytes, UTF_8);
  }

  @Override
  public synchronized void close() {
    closed = true;
    scope.close();
  }
}

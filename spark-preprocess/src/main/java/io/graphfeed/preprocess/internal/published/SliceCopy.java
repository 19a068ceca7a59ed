package io.graphfeed.preprocess.internal.published;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.read.npy.NpyBlock;
import io.graphfeed.preprocess.internal.read.npy.NpyInput;
import io.graphfeed.preprocess.internal.read.npy.NpyReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A task that copies rows of a user's arrays into the dataset, side by side. Integers are converted
 * if the target has another type.
 *
 * @param key says which of the targets each row goes to
 */
record SliceCopy(
    List<Slice> slices, Slice key, Map<Long, Target> targets, long firstRow, long rows, int step)
    implements Serializable {
  /** The key of rows that all go to one target. */
  static final Slice ONE_TARGET = Slice.constant(0);

  // This much stays in the processor's cache from its reading to its writing.
  private static final int COPY_BYTES = 256 << 10;

  /**
   * Where rows are written.
   *
   * @param nodes for each slice, how many nodes there are; or empty if the values are no nodes
   */
  record Target(ArrayTarget array, long firstRow, List<Long> nodes) implements Serializable {}

  static List<SliceCopy> tasks(
      Workspace workspace, List<Slice> slices, Slice key, Map<Long, Target> targets, long rows) {
    int step = workspace.rowsOf(slices.stream().mapToLong(Slice::rowBytes).sum());
    long each = key.array() == null && slices.stream().allMatch(Slice::seeks) ? step : rows;
    List<SliceCopy> tasks = new ArrayList<>();
    for (long first = 0; first < rows; first += each) {
      tasks.add(new SliceCopy(slices, key, targets, first, Math.min(each, rows - first), step));
    }
    return tasks;
  }

  List<FilePiece> run(Configuration conf) {
    List<Cursor> values = slices.stream().map(slice -> new Cursor(conf, slice, firstRow)).toList();
    Cursor keys = new Cursor(conf, key, firstRow);
    List<FilePiece> pieces = new ArrayList<>();
    Map<Long, Long> written = new HashMap<>();
    try {
      for (long done = 0; done < rows; done += step) {
        int count = (int) Math.min(step, rows - done);
        if (isVerbatim()) {
          pieces.addAll(copy(values.get(0), count, firstRow + done));
          continue;
        }
        values.forEach(cursor -> cursor.next(count));
        keys.next(count);
        for (Map.Entry<Long, LongList> group : keys.rowsByValue().entrySet()) {
          Target target = requireNonNull(targets.get(group.getKey()));
          long before = written.getOrDefault(group.getKey(), firstRow);
          pieces.addAll(write(values, group.getValue(), target, target.firstRow + before));
          written.put(group.getKey(), before + group.getValue().size());
        }
      }
    } finally {
      Stream.concat(values.stream(), Stream.of(keys)).forEach(Cursor::close);
    }
    return pieces;
  }

  private List<FilePiece> write(List<Cursor> values, LongList chosen, Target target, long at) {
    try (PartWriter writer = target.array.openAtRow(at)) {
      for (int row = 0; row < chosen.size(); row++) {
        for (int slice = 0; slice < values.size(); slice++) {
          long nodes = target.nodes.isEmpty() ? -1 : target.nodes.get(slice);
          values.get(slice).put((int) chosen.get(row), nodes, writer);
        }
      }
      return writer.finish();
    }
  }

  private List<FilePiece> copy(Cursor array, int count, long row) {
    int each = (int) Math.max(1, COPY_BYTES / Math.max(1, array.slice.rowBytes()));
    try (PartWriter writer = onlyTarget().array.openAtRow(onlyTarget().firstRow + row)) {
      for (int done = 0; done < count; done += each) {
        array.next(Math.min(each, count - done));
        byte[] bytes = requireNonNull(array.block).bytes();
        writer.put(bytes, 0, bytes.length);
      }
      return writer.finish();
    }
  }

  private Target onlyTarget() {
    return requireNonNull(targets.get(ONE_TARGET.constant()));
  }

  private boolean isVerbatim() {
    NpyInput array = slices.get(0).array();
    return key.array() == null
        && onlyTarget().nodes.isEmpty()
        && array != null
        && array.header().dtype() == onlyTarget().array.entry().dtype();
  }

  /** Holds a block of a slice's rows. */
  private static final class Cursor {
    private final Slice slice;
    private final int width;
    private final int inputWidth;
    private final @Nullable NpyReader reader;
    private @Nullable NpyBlock block;
    private long first;
    private int count;

    Cursor(Configuration conf, Slice slice, long first) {
      NpyInput array = slice.array();
      this.slice = slice;
      this.first = first;
      width = slice.width();
      inputWidth = array == null ? 1 : (int) array.width();
      reader =
          array == null
              ? null
              : new NpyReader(conf, array, slice.firstRow() + first * slice.rowsEach());
    }

    void next(int rows) {
      first += count;
      count = rows;
      block = reader == null ? null : reader.next(rows * slice.rowsEach());
    }

    private long value(int row, int at) {
      int element = row * width + at;
      return block == null
          ? slice.constant()
          : block.integer(
              slice.column() == Slice.ALL ? element : element * inputWidth + slice.column());
    }

    Map<Long, LongList> rowsByValue() {
      Map<Long, LongList> groups = new TreeMap<>();
      for (int row = 0; row < count; row++) {
        groups.computeIfAbsent(value(row, 0), absent -> new LongList()).add(row);
      }
      return groups;
    }

    /** {@code nodes} is negative if any value will do. */
    void put(int row, long nodes, PartWriter writer) {
      for (int at = 0; at < width; at++) {
        long value = value(row, at);
        if (nodes >= 0 && (value < 0 || value >= nodes)) {
          long entry =
              slice.firstRow() + (first + row) * slice.rowsEach() + at * slice.rowsEach() / width;
          throw requireNonNull(slice.array())
              .error(
                  "entry %d is %d, outside the nodes 0 to %d".formatted(entry, value, nodes - 1));
        }
        writer.putIndex(value);
      }
    }

    void close() {
      if (reader != null) {
        reader.close();
      }
    }
  }
}

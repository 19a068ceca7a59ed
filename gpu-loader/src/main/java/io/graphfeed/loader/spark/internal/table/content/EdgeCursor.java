package io.graphfeed.loader.spark.internal.table.content;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.spark.internal.table.column.TableCursor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Iterates over the edges of one type in a range of CSC positions. */
final class EdgeCursor implements TableCursor {
  final PartitionArrays arrays;
  final int sourceType;
  final int destinationType;
  private final long sourceOffset;
  private final long destinationOffset;
  private final GraphDataset data;
  private final int type;
  // Null if no two types have the same destinations.
  private final @Nullable MappedArray types;
  private final long end;
  private long position;

  EdgeCursor(GraphDataset data, String typeName, PartitionArrays arrays, long start, long end) {
    GraphTypes all = new GraphTypes(data);
    this.data = data;
    this.arrays = arrays;
    this.end = end;
    position = start - 1;
    type = all.edgeType(typeName);
    sourceType = all.source(type);
    destinationType = all.destination(type);
    sourceOffset = all.offset(sourceType);
    destinationOffset = all.offset(destinationType);
    types = all.lanes() > 1 ? arrays.of(data.edgeTypeIndices().orElseThrow()) : null;
  }

  @Override
  public boolean next() {
    while (++position < end) {
      if (types == null || types.getLong(position) == type) {
        return true;
      }
    }
    arrays.checkUnchanged();
    return false;
  }

  long position() {
    return position;
  }

  LongSupplier ids() {
    if (data.edgeIds().isEmpty()) {
      return this::position;
    }
    MappedArray ids = arrays.of(data.edgeIds().orElseThrow());
    return () -> ids.getLong(position);
  }

  /** Rows within their type. */
  LongSupplier sources() {
    MappedArray indices = arrays.of(data.indices());
    return () -> indices.getLong(position) - sourceOffset;
  }

  LongSupplier destinations() {
    MappedArray indptr = arrays.of(data.indptr());
    return new LongSupplier() {
      private long node = columnOf(indptr, position + 1);

      @Override
      public long getAsLong() {
        while (indptr.getLong(node + 1) <= position) {
          node++;
        }
        return node - destinationOffset;
      }
    };
  }

  /** The last node whose edges begin at or before a position. */
  private static long columnOf(MappedArray indptr, long position) {
    long low = 0;
    for (long high = indptr.length() - 1; high - low > 1; ) {
      long middle = (low + high) >>> 1;
      if (indptr.getLong(middle) <= position) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }
}

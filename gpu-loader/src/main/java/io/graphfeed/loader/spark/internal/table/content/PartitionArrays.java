package io.graphfeed.loader.spark.internal.table.content;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.ids.OriginalIds;
import io.graphfeed.loader.spark.internal.table.column.CellWriter;
import io.graphfeed.loader.spark.internal.table.column.SqlArray;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** The arrays that a partition reads. An executor checks and maps each once, for all its tasks. */
final class PartitionArrays {
  private record Key(StoredArray array, boolean verified) {}

  private record PositionsKey(List<StoredArray> seeds, List<StoredArray> times, boolean verified) {}

  private final GraphDataset data;
  private final SharedResources.Lease shared;
  private final boolean verify;
  private final List<MappedArray> used = new ArrayList<>();

  PartitionArrays(GraphDataset data, boolean verify, Scope owner) {
    this.data = data;
    this.shared = owner.own(data.resources().lease());
    this.verify = verify;
  }

  MappedArray of(StoredArray array) {
    MappedArray mapped =
        shared.get(new Key(array, verify), MappedArray.class, () -> array.map(verify, false));
    shared.keep();
    mapped.checkUnchanged();
    used.add(mapped);
    return mapped;
  }

  /** Gives the row of a feature that {@code rows} names each time. */
  CellWriter rowsOf(StoredArray feature, LongSupplier rows) {
    MappedArray mapped = of(feature);
    SqlArray array = new SqlArray(feature.dtype());
    return (row, ordinal) -> row.update(ordinal, array.row(mapped, rows.getAsLong()));
  }

  SeedPositions positionsIn(List<StoredArray> seeds, List<StoredArray> times, String nodeType) {
    List<MappedArray> mappedTimes = times.stream().map(this::of).toList();
    List<MappedArray> sets = seeds.stream().map(this::of).toList();
    long nodes = requireNonNull(data.nodeTypes().get(nodeType));
    SeedPositions positions =
        shared.get(
            new PositionsKey(seeds, times, verify),
            SeedPositions.class,
            () -> new SeedPositions(sets, mappedTimes, nodes));
    shared.keep();
    return positions;
  }

  OriginalIds originalIds() {
    OriginalIds ids = OriginalIds.of(data, shared);
    shared.keep();
    return ids;
  }

  void checkUnchanged() {
    used.forEach(MappedArray::checkUnchanged);
  }
}

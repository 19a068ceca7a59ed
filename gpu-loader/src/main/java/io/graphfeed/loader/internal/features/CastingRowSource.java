package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Casts the rows of a source that delivers them as they are stored, by way of scratch memory. */
final class CastingRowSource implements RowSource {
  private record Cast(HostFeature feature, FloatCast cast, HostBuffer scratch) {
    void convert(BatchRows batch, long[] targets) {
      RowList rows = batch.of(feature.group());
      // Consecutive rows are converted in one call.
      boolean whole = rows.places() == 0;
      long bytes = feature.rowBytes() * (whole ? rows.count() : 1);
      for (int i = 0; i < (whole ? 1 : rows.count()); i++) {
        long from = rows.place(i) * feature.rowBytes();
        cast.convert(
            scratch.address() + from, targets[feature.index()] + cast.convertedBytes(from), bytes);
      }
    }
  }

  private final Scope scope = new Scope();
  private final RowSource stored;
  private final List<Cast> casts = new ArrayList<>();
  private final long[] storedTargets;

  /** It closes {@code stored}. A feature whose type has no cast passes straight through. */
  CastingRowSource(RowSource stored, List<HostFeature> features, Map<DType, FloatCast> byType) {
    this.stored = scope.own(stored);
    storedTargets = new long[features.get(features.size() - 1).index() + 1];
    for (HostFeature feature : features) {
      FloatCast cast = byType.get(feature.array().dtype());
      if (cast != null) {
        casts.add(new Cast(feature, cast, scope.own(new HostBuffer(0))));
      }
    }
  }

  // Memory is found first, since nothing may fail between the other source's plan and its read.
  @Override
  public void plan(BatchRows rows, List<BatchRows> upcoming) {
    for (int i = 0; i < casts.size(); i++) {
      HostFeature feature = casts.get(i).feature;
      RowList list = rows.of(feature.group());
      long end = list.count();
      for (int row = 0; list.places() != 0 && row < list.count(); row++) {
        end = Math.max(end, list.place(row) + 1L);
      }
      casts.get(i).scratch.reserve(end * feature.rowBytes(), 0);
    }
    stored.plan(rows, upcoming);
  }

  @Override
  public void read(BatchRows rows, long[] targets, BatchCounters counters) {
    System.arraycopy(targets, 0, storedTargets, 0, storedTargets.length);
    for (int i = 0; i < casts.size(); i++) {
      storedTargets[casts.get(i).feature.index()] = casts.get(i).scratch.address();
    }
    stored.read(rows, storedTargets, counters);
    for (int i = 0; i < casts.size(); i++) {
      casts.get(i).convert(rows, targets);
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}

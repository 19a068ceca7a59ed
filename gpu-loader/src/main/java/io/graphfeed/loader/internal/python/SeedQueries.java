package io.graphfeed.loader.internal.python;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.internal.ids.OriginalIds;
import io.graphfeed.loader.internal.ids.SeedKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells Python how many seeds a loader has, when they are, and what a table calls them. */
final class SeedQueries {
  record Keyed(List<SeedKeys.KeyColumn> columns, List<List<Object>> seeds) {}

  private final GraphDataset data;
  private final Map<List<Object>, SeedKeys> keys = new HashMap<>();

  SeedQueries(GraphDataset data) {
    this.data = data;
  }

  static long count(LoaderBuilder options) {
    try (Scope scope = new Scope()) {
      return options.plan(scope).seeds.itemCount;
    }
  }

  @Nullable Long timeOf(Request.AsOf call) {
    LoaderBuilder options =
        PythonKeywords.read(call.options()).subgraphBuilder(data, null, n -> {});
    try (Scope scope = new Scope()) {
      return options.plan(scope).time.asOf();
    }
  }

  Keyed keysOf(Request.Keys call) {
    long[] times = call.times();
    try (SharedResources.Lease shared = data.resources().lease()) {
      OriginalIds ids = OriginalIds.of(data, shared);
      SeedKeys own =
          keys.computeIfAbsent(
              List.of(call.types(), times != null),
              absent -> new SeedKeys(data, ids, call.types(), times != null));
      return new Keyed(
          own.columns(), own.of(ids, call.rows(), times == null ? new long[0] : times));
    }
  }
}

package io.graphfeed.loader.internal.python;

import io.graphfeed.loader.Seeds;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Python's seeds of one type. {@code rows} or {@code ids} has a list for each end.
 *
 * @param timeUnit what the times count since 1970, or null if they are in the dataset's unit
 */
record SeedsMessage(
    @Nullable String type,
    long @Nullable [][] rows,
    List<List<String>> ids,
    long @Nullable [] classes,
    float @Nullable [][] values,
    long @Nullable [] times,
    @Nullable TimeUnit timeUnit,
    long @Nullable [][] negativeRows,
    @Nullable List<List<String>> negativeIds) {

  Seeds toSeeds() {
    Seeds seeds = ends();
    seeds = type == null ? seeds : seeds.type(type);
    seeds = classes == null ? seeds : seeds.labels(classes);
    seeds = values == null ? seeds : seeds.labels(values);
    if (times != null) {
      seeds = timeUnit == null ? seeds.times(times) : seeds.times(timeUnit, times);
    }
    seeds = negativeRows == null ? seeds : seeds.negativesByRow(negativeRows);
    return negativeIds == null ? seeds : seeds.negativesById(negativeIds);
  }

  private Seeds ends() {
    if (rows != null) {
      return rows.length == 1 ? Seeds.nodesByRow(rows[0]) : Seeds.edgesByRow(rows[0], rows[1]);
    }
    return ids.size() == 1 ? Seeds.nodesById(ids.get(0)) : Seeds.edgesById(ids.get(0), ids.get(1));
  }
}

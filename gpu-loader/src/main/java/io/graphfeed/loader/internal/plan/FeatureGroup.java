package io.graphfeed.loader.internal.plan;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import java.util.List;
import java.util.Set;

/**
 * The fetched features of one node type or edge type, which share a list of rows in each batch.
 *
 * @param ids the type of that list
 * @param distinct whether a row occurs in it at most once
 */
public record FeatureGroup(
    boolean onEdges,
    int type,
    String typeName,
    long rowCount,
    DType ids,
    boolean distinct,
    List<String> names,
    List<StoredArray> arrays) {

  public FeatureGroup only(Set<StoredArray> wanted) {
    List<StoredArray> kept = arrays.stream().filter(wanted::contains).toList();
    List<String> keptNames = kept.stream().map(array -> names.get(arrays.indexOf(array))).toList();
    return new FeatureGroup(onEdges, type, typeName, rowCount, ids, distinct, keptNames, kept);
  }
}

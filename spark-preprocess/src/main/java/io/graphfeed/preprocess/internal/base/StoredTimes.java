package io.graphfeed.preprocess.internal.base;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.preprocess.internal.attributes.AttributeRange;
import io.graphfeed.preprocess.internal.attributes.TableAttributes;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives the nodes of a table that is added to a dataset the times that they have there. */
public final class StoredTimes implements Serializable {
  private static final long serialVersionUID = 1;

  private record Times(StoredRows rows, DType dtype) implements Serializable {}

  private final Map<String, Times> byType = new HashMap<>();

  /** It leaves alone the types whose times are in these node tables. */
  public StoredTimes(BaseDataset base, List<TableAttributes> tables) {
    for (Manifest.Feature feature :
        base.isExtended() ? base.manifest().features() : List.<Manifest.Feature>of()) {
      String type = feature.type();
      if (GraphSchema.onNodes(feature)
          && GraphSchema.holdsTimes(feature)
          && tables.stream()
              .noneMatch(t -> t.spec().time() != null && t.types().containsKey(type))) {
        StoredRows rows = StoredRows.of(base.folder(), base.manifest(), feature.array());
        byType.put(type, new Times(rows, feature.array().dtype()));
      }
    }
  }

  public AttributeRange in(AttributeRange range) {
    Times stored = byType.get(range.type());
    if (stored == null) {
      return range;
    }
    long[] times = new long[range.rows().length];
    stored.rows.read(
        range.first(),
        times.length,
        (row, node) ->
            times[(int) (node - range.first())] = ElementBytes.bits(stored.dtype, row, 0));
    return new AttributeRange(
        range.table(),
        range.type(),
        range.first(),
        range.attributes(),
        range.rows(),
        range.training(),
        position -> times[position]);
  }
}

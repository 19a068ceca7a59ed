package io.graphfeed.preprocess.internal.spec;

import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table with a row per edge, and the options for reading it. */
public record EdgeTableSpec(TableSource source, EdgeSpec spec, List<SplitList> lists) {
  /** Whether an end that can be of this node type is a column of a string type. */
  boolean hasTextIds(String nodeType) {
    return isTextEnd(0, spec.src(), nodeType) || isTextEnd(2, spec.dst(), nodeType);
  }

  private boolean isTextEnd(int part, String column, String nodeType) {
    return (!spec.type().isFixed(part) || spec.type().parts().get(part).equals(nodeType))
        && source.isStringColumn(Field.id(column));
  }

  Map<String, Object> description() {
    Map<String, Object> description = new LinkedHashMap<>();
    description.put("type", spec.type().name());
    description.put("table", source.name());
    description.put("src", spec.src());
    description.put("dst", spec.dst());
    description.put("undirected", spec.undirected());
    if (spec.reverse() != null) {
      description.put("reverse", spec.reverse());
    }
    description.put("dedup", spec.dedup());
    description.put("missing_nodes", spec.missingNodes().toString());
    description.putAll(spec.attributes().description());
    return description;
  }
}

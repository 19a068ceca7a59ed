package io.graphfeed.preprocess.internal.spec;

import io.graphfeed.dataset.internal.time.TimeLength;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a node table's rows are tied to those of other tables.
 *
 * @param timeFrom the one of the references whose row gives each row its time
 * @param timeOffset what is added to each row's time
 */
public record TableLinks(
    List<Reference> references, @Nullable Reference timeFrom, @Nullable TimeLength timeOffset)
    implements Serializable {
  public static final TableLinks NONE = new TableLinks(List.of(), null, null);

  void describe(Map<String, Object> table) {
    if (!references.isEmpty()) {
      Map<String, Object> types = new LinkedHashMap<>();
      references.forEach(own -> types.put(String.join(",", own.columns()), own.type()));
      table.put("references", types);
    }
    if (timeFrom != null) {
      table.remove("time");
      table.put("time_from", String.join(",", timeFrom.columns()));
    }
    if (timeOffset != null) {
      table.put("time_offset", timeOffset.toString());
    }
  }
}

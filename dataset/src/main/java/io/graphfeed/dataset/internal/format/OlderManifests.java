package io.graphfeed.dataset.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.graphfeed.dataset.internal.time.Moment;

/** Gives the manifest of an earlier version the keys of the newest. */
final class OlderManifests {
  private static final String BY_TIME = "time from ";

  private OlderManifests() {}

  static void upgrade(ObjectNode tree) {
    if (tree.path("format_version").intValue() < 3) {
      addTimesFromJob(tree);
    }
    // Every other key is required.
    addNulls(tree, "rejects", "time_unit", "time_range");
    addNulls(tree.path("topology"), "edge_types", "edge_ids", "weights", "times");
    tree.path("edge_types").forEach(type -> addNulls(type, "fingerprint", "held_out"));
    tree.path("features").forEach(feature -> addNulls(feature, "transform"));
    for (JsonNode task : tree.path("tasks")) {
      addNulls(task, "kind");
      task.path("sets").forEach(set -> addNulls(set, "times"));
    }
  }

  // A job recorded a split by time as "time from A and B", and stored dates as microseconds
  // unless it stated a unit.
  private static void addTimesFromJob(ObjectNode tree) {
    JsonNode job = tree.path("job");
    for (JsonNode task : tree.path("tasks")) {
      String rule = job.path("splits").path(task.path("name").asText()).asText();
      boolean byTime = rule.startsWith(BY_TIME);
      if (task instanceof ObjectNode object) {
        object.put("split_by_time", byTime);
      }
      if (byTime && isDate(rule.substring(BY_TIME.length()).split(" and ", -1)[0])) {
        tree.put("time_unit", "microseconds");
      }
    }
    if (job.hasNonNull("time_unit")) {
      tree.set("time_unit", job.get("time_unit"));
    }
  }

  private static boolean isDate(String text) {
    Moment moment = new Moment();
    return Moment.parse(text, moment) && moment.calendar;
  }

  private static void addNulls(JsonNode node, String... keys) {
    for (String key : keys) {
      if (node instanceof ObjectNode object && !object.has(key)) {
        object.putNull(key);
      }
    }
  }
}

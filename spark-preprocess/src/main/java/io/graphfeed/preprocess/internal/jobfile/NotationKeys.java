package io.graphfeed.preprocess.internal.jobfile;

import io.graphfeed.dataset.internal.yaml.YamlNode;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Reads the job file's keys for how a table writes missing values, times and numbers. */
final class NotationKeys {
  static final List<String> ALL = List.of("null_in", "time_format", "thousands");

  private NotationKeys() {}

  static void apply(
      YamlNode entry,
      BiConsumer<String, String> nullIn,
      Consumer<String> timeFormat,
      Consumer<Character> thousands) {
    entry.ifPresent(
        "null_in",
        columns ->
            columns
                .entries()
                .forEach(
                    (column, markers) ->
                        markers.oneOrMany().forEach(one -> nullIn.accept(column, one.text()))));
    entry.ifPresent("time_format", value -> timeFormat.accept(value.text()));
    entry.ifPresent("thousands", value -> thousands.accept(separator(value)));
  }

  private static char separator(YamlNode value) {
    String text = value.text().equals("space") ? " " : value.text();
    if (text.length() != 1) {
      throw value.expected("one character, or space");
    }
    return text.charAt(0);
  }
}

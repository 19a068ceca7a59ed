package io.graphfeed.dataset.internal.yaml;

import io.graphfeed.dataset.GraphFeedException;

/**
 * Where a value is in a YAML file, and how to raise an error about it.
 *
 * @param path the keys and positions that lead to it, such as {@code edges[0].src}
 */
record YamlPlace(YamlParser.Errors errors, String path, int line) {
  private static final int CHARS_SHOWN = 80;

  YamlPlace key(String key, int keyLine) {
    return new YamlPlace(
        errors, path.isEmpty() ? shortened(key) : path + "." + shortened(key), keyLine);
  }

  YamlPlace item(int index, int itemLine) {
    return new YamlPlace(errors, path + "[" + index + "]", itemLine);
  }

  GraphFeedException error(String problem) {
    return errors.at("line " + line + (path.isEmpty() ? "" : ", at " + path), problem);
  }

  static String quoted(String text) {
    return "'" + shortened(text) + "'";
  }

  private static String shortened(String text) {
    return text.length() <= CHARS_SHOWN ? text : text.substring(0, CHARS_SHOWN) + "...";
  }
}

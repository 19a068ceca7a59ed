package io.graphfeed.preprocess.internal.spec;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The name of a node or edge type, in which each {@code *} is filled from a column of the row. */
public record TypePattern(List<String> parts, List<String> columns) implements Serializable {
  public static final int MAX_TYPES = 4096;
  public static final String ANY = "*";

  /** Python's order for text, which DGL numbers types by. */
  public static final Comparator<String> ORDER =
      Comparator.comparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned);

  public TypePattern {
    require(
        columns.isEmpty() || Collections.frequency(parts, ANY) == columns.size(),
        "the type '%s' needs one * for each of the columns %s that it is taken from",
        String.join(":", parts),
        columns);
  }

  public static TypePattern ofNodes(String type, List<String> columns) {
    require(
        !type.isEmpty() && !type.contains(":"),
        "a node type is a name without a colon, not '%s'",
        type);
    return new TypePattern(List.of(type), columns);
  }

  public static TypePattern ofEdges(String type, List<String> columns) {
    List<String> parts = List.of(type.split(":", -1));
    require(
        parts.size() == 3 && !parts.contains(""),
        "an edge type is spelt source:relation:destination, not '%s'",
        type);
    return new TypePattern(parts, columns);
  }

  public static String sourceOf(String edgeType) {
    return edgeType.substring(0, edgeType.indexOf(':'));
  }

  public static String destinationOf(String edgeType) {
    return edgeType.substring(edgeType.lastIndexOf(':') + 1);
  }

  public String name() {
    return String.join(":", parts);
  }

  public boolean isFixed() {
    return columns.isEmpty();
  }

  public boolean isFixed(int part) {
    return isFixed() || !parts.get(part).equals(ANY);
  }

  /** The type of a row whose columns hold these values. */
  public String fill(List<String> values) {
    Iterator<String> next = values.iterator();
    return IntStream.range(0, parts.size())
        .mapToObj(part -> isFixed(part) ? parts.get(part) : next.next())
        .collect(Collectors.joining(":"));
  }

  public boolean matches(String type) {
    String[] given = type.split(":", -1);
    return given.length == parts.size()
        && IntStream.range(0, given.length)
            .allMatch(part -> !isFixed(part) || parts.get(part).equals(given[part]));
  }
}

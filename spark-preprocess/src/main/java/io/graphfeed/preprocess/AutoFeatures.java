package io.graphfeed.preprocess;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.preprocess.internal.features.FitRows;
import io.graphfeed.preprocess.internal.features.auto.AutoSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Encodes every column of a node table that is no key, time or label, and that no other feature
 * reads, by its type. It stores the float32 feature {@code x} and, if any column holds categories,
 * their indexes as {@code x_categories}. Options change this object and return it.
 */
public final class AutoFeatures {
  private static final int MAX_TEXT_WIDTH = 4096;

  private final List<String> excluded = new ArrayList<>();
  private final Map<String, ColumnKind> kinds = new LinkedHashMap<>();
  private String name = "x";
  private int textWidth = 32;
  private FitRows fitRows = FitRows.PAST;

  private AutoFeatures() {}

  public static AutoFeatures create() {
    return new AutoFeatures();
  }

  /** The feature's name, in place of {@code x}. */
  public AutoFeatures name(String name) {
    require(!name.isEmpty(), "a feature needs a name");
    this.name = name;
    return this;
  }

  /** Leaves these columns out. */
  public AutoFeatures exclude(String... columns) {
    excluded.addAll(List.of(columns));
    return this;
  }

  /** Encodes a column in this way, even one that would be left out. A key or label is refused. */
  public AutoFeatures column(String column, ColumnKind kind) {
    kinds.put(column, kind);
    return this;
  }

  /** The number of values that each text is hashed into. Default: 32. */
  public AutoFeatures textWidth(int width) {
    require(
        width >= 1 && width <= MAX_TEXT_WIDTH,
        "a text's width is from 1 to %d, not %d",
        MAX_TEXT_WIDTH,
        width);
    textWidth = width;
    return this;
  }

  /** As {@link Feature#fitOnTrain}. */
  public AutoFeatures fitOnTrain() {
    fitRows = FitRows.TRAIN;
    return this;
  }

  /** As {@link Feature#fitOnAll}. */
  public AutoFeatures fitOnAll() {
    fitRows = FitRows.ALL;
    return this;
  }

  AutoSpec spec() {
    return new AutoSpec(
        name, List.copyOf(excluded), new LinkedHashMap<>(kinds), textWidth, fitRows);
  }
}

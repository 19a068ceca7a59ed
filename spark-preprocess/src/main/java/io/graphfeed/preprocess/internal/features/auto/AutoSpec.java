package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.preprocess.ColumnKind;
import io.graphfeed.preprocess.internal.features.FitRows;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** The options of {@code features: auto}, with columns as the user spelt them. */
public record AutoSpec(
    String name,
    List<String> excluded,
    Map<String, ColumnKind> kinds,
    int textWidth,
    FitRows fitRows)
    implements Serializable {}

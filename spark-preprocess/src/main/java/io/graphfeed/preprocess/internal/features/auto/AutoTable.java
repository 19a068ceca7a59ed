package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.preprocess.internal.read.notation.Notation;
import java.io.Serializable;
import java.util.List;

/**
 * A table's columns, as {@code features: auto} divides them before it reads a row.
 *
 * @param unread those that are left out whatever they hold
 */
public record AutoTable(
    String name, Notation notation, List<AutoColumn> columns, List<Choice> unread)
    implements Serializable {}

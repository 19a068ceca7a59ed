package io.graphfeed.preprocess.internal.attributes;

import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;

/**
 * One table's attributes for a range of nodes or edges of one type, in their final order.
 *
 * @param rows for each node or edge, its row in {@code attributes}, or -1 if the table has none
 * @param training which of {@code rows}, by position, are in the first task's training split
 * @param times the time of each of {@code rows}, by position, or the least int64 if it has none
 */
public record AttributeRange(
    int table,
    String type,
    long first,
    Attributes attributes,
    int[] rows,
    IntPredicate training,
    IntToLongFunction times) {}

package io.graphfeed.preprocess;

import io.graphfeed.preprocess.internal.features.TransformStep;
import io.graphfeed.preprocess.internal.features.TransformStep.Op;
import io.graphfeed.preprocess.internal.features.TransformSyntax;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step from a {@link Feature}'s columns to its stored values. Statistics are per column, over
 * its finite values. Categories are numbered in the order that ids have.
 */
public final class Transform implements Serializable {
  private static final long serialVersionUID = 1;

  private final TransformStep step;

  private Transform(TransformStep step) {
    this.step = step;
  }

  private static Transform of(Op op) {
    return new Transform(TransformStep.of(op));
  }

  private static Transform of(Op op, @Nullable String text, @Nullable Integer size) {
    return new Transform(new TransformStep(op, List.of(), text, size));
  }

  /** Replaces a missing value or NaN. */
  public static Transform impute(double value) {
    return new Transform(new TransformStep(Op.IMPUTE_NUMBER, List.of(value), null, null));
  }

  /** Replaces a missing category, before {@link #oneHot} or {@link #categoryIndex}. */
  public static Transform impute(String category) {
    return of(Op.IMPUTE_CATEGORY, category, null);
  }

  public static Transform imputeMean() {
    return of(Op.IMPUTE_MEAN);
  }

  /** The exact median, which takes several passes. An integer type gets the lower middle value. */
  public static Transform imputeMedian() {
    return of(Op.IMPUTE_MEDIAN);
  }

  /** Replaces a missing category, before {@link #oneHot} or {@link #categoryIndex}. */
  public static Transform imputeMostFrequent() {
    return of(Op.IMPUTE_MOST_FREQUENT);
  }

  /** Subtracts the mean, and divides by the population's standard deviation unless it is zero. */
  public static Transform standardize() {
    return of(Op.STANDARDIZE);
  }

  /** Maps the least fitted value to 0 and the largest to 1, and clips nothing. */
  public static Transform minMax() {
    return of(Op.MIN_MAX);
  }

  /** The natural logarithm. A value that is not positive makes a bad row. */
  public static Transform log() {
    return of(Op.LOG);
  }

  /** The natural logarithm of one more than the value, which must be above -1. */
  public static Transform log1p() {
    return of(Op.LOG1P);
  }

  /** The number of edges that are at most the value. Write a single edge as a double. */
  public static Transform buckets(double... edges) {
    return new Transform(
        new TransformStep(Op.GIVEN_BUCKETS, Arrays.stream(edges).boxed().toList(), null, null));
  }

  /** The index of the value's bucket, among this many that hold equal shares of the rows. */
  public static Transform buckets(int count) {
    return of(Op.FITTED_BUCKETS, null, count);
  }

  /** An element per category or bucket of each column. A missing or unseen category sets none. */
  public static Transform oneHot() {
    return of(Op.ONE_HOT);
  }

  /** One-hot of the integers from 0 to {@code size - 1}, which keep their values. */
  public static Transform oneHot(int size) {
    return of(Op.ONE_HOT, null, size);
  }

  /** An element per category, set if any of the row's columns or array elements names it. */
  public static Transform multiHot() {
    return of(Op.MULTI_HOT);
  }

  /** Multi-hot of text, split at a literal separator. */
  public static Transform multiHot(String separator) {
    return of(Op.MULTI_HOT, separator, null);
  }

  /** Multi-hot of the integers from 0 to {@code size - 1}, which keep their values. */
  public static Transform multiHot(int size) {
    return of(Op.MULTI_HOT, null, size);
  }

  public static Transform multiHot(String separator, int size) {
    return of(Op.MULTI_HOT, separator, size);
  }

  /** Each column's category as a number. A missing or unseen one gets the number after the last. */
  public static Transform categoryIndex() {
    return of(Op.CATEGORY_INDEX);
  }

  /** Keeps the integers from 0 to {@code size - 1}, and gives a missing one {@code size}. */
  public static Transform categoryIndex(int size) {
    return of(Op.CATEGORY_INDEX, null, size);
  }

  /**
   * A transform as a job file spells it, such as {@code named("impute", "mean")}.
   *
   * @param argument as YAML is parsed: nothing, a number, text, a list or a map
   */
  public static Transform named(String name, @Nullable Object argument) {
    return new Transform(TransformSyntax.parse(name, argument));
  }

  TransformStep step() {
    return step;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Transform transform && step.equals(transform.step);
  }

  @Override
  public int hashCode() {
    return step.hashCode();
  }

  @Override
  public String toString() {
    return step.toString();
  }
}

package io.graphfeed.preprocess;

import io.graphfeed.dataset.internal.util.Hash;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The reference's rules for automatic features, on whole columns of Java values. */
final class NaiveAuto {
  final List<List<Double>> x = new ArrayList<>();
  final List<List<Double>> categories = new ArrayList<>();
  final List<Long> counts = new ArrayList<>();
  private final int past;

  /** The first {@code past} rows are fitted on. */
  NaiveAuto(int past) {
    this.past = past;
  }

  static double[] byRow(List<List<Double>> columns) {
    DoubleStream.Builder values = DoubleStream.builder();
    for (int row = 0; row < columns.get(0).size(); row++) {
      for (List<Double> column : columns) {
        values.add(column.get(row));
      }
    }
    return values.build().toArray();
  }

  private <T> void put(List<T> values, Function<T, Double> encode) {
    x.add(values.stream().map(value -> value == null ? 0.0 : encode.apply(value)).toList());
  }

  private <T> Stream<T> fitted(List<T> values) {
    return values.stream().limit(past).filter(Objects::nonNull);
  }

  private <T> void score(List<T> values, Function<T, Double> number) {
    double[] seen = fitted(values).mapToDouble(number::apply).toArray();
    double mean = Arrays.stream(seen).average().orElseThrow();
    double std =
        Math.sqrt(Arrays.stream(seen).map(v -> (v - mean) * (v - mean)).sum() / seen.length);
    put(values, v -> std == 0 ? 0 : Math.max(-1e4, Math.min(1e4, (number.apply(v) - mean) / std)));
  }

  private void mark(List<?> values) {
    if (fitted(values).count() < past) {
      x.add(values.stream().map(value -> value == null ? 1.0 : 0.0).toList());
    }
  }

  void number(List<? extends Number> values) {
    score(values, Number::doubleValue);
    mark(values);
  }

  void flag(List<Boolean> values) {
    put(values, value -> value ? 1.0 : 0.0);
    mark(values);
  }

  void time(List<Instant> values, double... cycleDays) {
    score(values, time -> (double) time.getEpochSecond());
    for (double days : cycleDays) {
      put(values, time -> Math.sin(2 * Math.PI * time.getEpochSecond() / 86_400 / days));
      put(values, time -> Math.cos(2 * Math.PI * time.getEpochSecond() / 86_400 / days));
    }
    mark(values);
  }

  void vector(List<List<Double>> values, int length) {
    for (int i = 0; i < length; i++) {
      int position = i;
      score(values, vector -> vector.get(position));
    }
    mark(values);
  }

  void summary(List<List<Double>> values) {
    score(values, vector -> (double) vector.size());
    score(values, vector -> vector.stream().mapToDouble(v -> v).average().orElseThrow());
    score(values, Collections::min);
    score(values, Collections::max);
    mark(values);
  }

  private static List<String> frequent(List<String> seen) {
    int least = seen.size() >= 500 ? 5 : Math.max(2, seen.size() / 100);
    return seen.stream()
        .filter(n -> Collections.frequency(seen, n) >= least)
        .distinct()
        .sorted()
        .toList();
  }

  void category(List<String> values) {
    List<String> names = frequent(fitted(values).toList());
    int n = names.size();
    categories.add(
        values.stream()
            .map(v -> (double) (v == null ? n + 1 : names.contains(v) ? names.indexOf(v) : n))
            .toList());
    counts.add(n + 2L);
  }

  void list(List<List<String>> values) {
    List<String> names = frequent(fitted(values).flatMap(List::stream).toList());
    names.forEach(name -> put(values, own -> own.contains(name) ? 1.0 : 0.0));
    put(values, own -> names.containsAll(own) ? 0.0 : 1.0);
    mark(values);
  }

  void text(List<String> values, int width) {
    for (int i = 0; i < width; i++) {
      int place = i;
      put(values, text -> hashed(text, width)[place]);
    }
    mark(values);
  }

  private static double[] hashed(String text, int width) {
    double[] sums = new double[width];
    for (String word : text.toLowerCase(Locale.ROOT).split("[^a-z0-9é]+", -1)) {
      List<Long> hashes = new ArrayList<>();
      String padded = " " + word + " ";
      for (int at = 0; at < word.length(); at++) {
        long three =
            padded.substring(at, at + 3).chars().asLongStream().reduce(0, (a, c) -> a << 21 | c);
        hashes.add(Hash.at(1, three));
      }
      if (!word.isEmpty()) {
        hashes.add(word.chars().asLongStream().reduce(0, Hash::at));
      }
      hashes.forEach(hash -> sums[(int) ((hash >>> 1) % width)] += hash % 2 == 0 ? 1 : -1);
    }
    double norm = Math.sqrt(Arrays.stream(sums).map(v -> v * v).sum());
    return Arrays.stream(sums).map(v -> norm == 0 ? 0 : v / norm).toArray();
  }
}

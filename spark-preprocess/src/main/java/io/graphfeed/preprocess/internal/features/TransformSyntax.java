package io.graphfeed.preprocess.internal.features;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.stream.Collectors.joining;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.preprocess.internal.features.TransformStep.Op;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Parses and prints transforms as a job file and a manifest spell them. */
public final class TransformSyntax {
  private static final List<String> NAMES =
      List.of(
          "impute",
          "log",
          "log1p",
          "standardize",
          "min_max",
          "buckets",
          "one_hot",
          "multi_hot",
          "category_index");
  private static final List<String> STATISTICS = List.of("mean", "median", "most_frequent");

  private TransformSyntax() {}

  public static TransformStep parse(String name, @Nullable Object argument) {
    return switch (name) {
      case "impute" -> impute(argument);
      case "log" -> bare(Op.LOG, name, argument);
      case "log1p" -> bare(Op.LOG1P, name, argument);
      case "standardize", "standardise" -> bare(Op.STANDARDIZE, name, argument);
      case "min_max" -> bare(Op.MIN_MAX, name, argument);
      case "buckets" ->
          argument instanceof List<?> edges
              ? new TransformStep(
                  Op.GIVEN_BUCKETS, edges.stream().map(TransformSyntax::edge).toList(), null, null)
              : new TransformStep(
                  Op.FITTED_BUCKETS,
                  List.of(),
                  null,
                  count("buckets takes a count or a list of edges", argument));
      case "one_hot" -> encoder(Op.ONE_HOT, name, argument);
      case "multi_hot" -> encoder(Op.MULTI_HOT, name, argument);
      case "category_index" -> encoder(Op.CATEGORY_INDEX, name, argument);
      default ->
          throw new InvalidOptionException(
              "there is no transform '" + name + "'" + Typos.nearest(name, NAMES));
    };
  }

  /** Reads what {@link #of} wrote. */
  public static TransformStep parse(Object spelling) {
    if (spelling instanceof Map<?, ?> map) {
      Map.Entry<?, ?> only = map.entrySet().iterator().next();
      return parse(only.getKey().toString(), only.getValue());
    }
    return parse(spelling.toString(), null);
  }

  private static TransformStep bare(Op op, String name, @Nullable Object argument) {
    require(argument == null, "%s takes no argument, but got '%s'", name, show(argument));
    return TransformStep.of(op);
  }

  private static TransformStep impute(@Nullable Object argument) {
    if (CodecState.isNumber(argument)) {
      return new TransformStep(Op.IMPUTE_NUMBER, List.of(CodecState.number(argument)), null, null);
    }
    if (argument instanceof Map<?, ?> map && map.size() == 1) {
      Object category = map.get("category");
      if (category instanceof String || category instanceof Integer || category instanceof Long) {
        return new TransformStep(Op.IMPUTE_CATEGORY, List.of(), category.toString(), null);
      }
    }
    String word = show(argument);
    require(
        STATISTICS.contains(word),
        "impute takes a number, mean, median, most_frequent or {category: text}, not '%s'%s",
        word,
        argument instanceof String ? Typos.nearest(word, STATISTICS) : "");
    return TransformStep.of(Op.valueOf("IMPUTE_" + word.toUpperCase(Locale.ROOT)));
  }

  private static double edge(@Nullable Object edge) {
    require(CodecState.isNumber(edge), "the edges of buckets are numbers, not '%s'", show(edge));
    return CodecState.number(edge);
  }

  private static int count(String expected, @Nullable Object value) {
    if (value instanceof Number number && number.doubleValue() == number.intValue()) {
      return number.intValue();
    }
    throw new InvalidOptionException(expected + ", not '" + show(value) + "'");
  }

  private static TransformStep encoder(Op op, String name, @Nullable Object argument) {
    if (argument == null) {
      return TransformStep.of(op);
    }
    boolean splits = op == Op.MULTI_HOT;
    Map<?, ?> options =
        argument instanceof Map<?, ?> map
            ? map
            : Map.of(splits && argument instanceof String ? "separator" : "size", argument);
    List<String> keys = splits ? List.of("separator", "size") : List.of("size");
    for (Object key : options.keySet()) {
      String given = String.valueOf(key);
      require(keys.contains(given), "%s has no '%s'%s", name, given, Typos.nearest(given, keys));
    }
    Object separator = options.get("separator");
    require(
        !options.containsKey("separator") || separator instanceof String,
        "a separator is text in quotes, not '%s'",
        show(separator));
    Integer size =
        options.containsKey("size")
            ? count(name + " takes a whole number as its size", options.get("size"))
            : null;
    return new TransformStep(op, List.of(), (String) separator, size);
  }

  /** A name, or a map from the name to its argument. */
  public static Object of(TransformStep step) {
    String name = step.op().name().toLowerCase(Locale.ROOT);
    return switch (step.op()) {
      case IMPUTE_NUMBER -> Map.of("impute", CodecState.json(step.numbers().get(0)));
      case IMPUTE_CATEGORY -> Map.of("impute", Map.of("category", step.category()));
      case IMPUTE_MEAN, IMPUTE_MEDIAN, IMPUTE_MOST_FREQUENT ->
          Map.of("impute", name.substring("impute_".length()));
      case GIVEN_BUCKETS ->
          Map.of("buckets", step.numbers().stream().map(CodecState::json).toList());
      case FITTED_BUCKETS -> Map.of("buckets", step.bucketCount());
      default -> {
        Map<String, Object> options = new TreeMap<>();
        if (step.text() != null) {
          options.put("separator", step.text());
        }
        if (step.size() != null) {
          options.put("size", step.size());
        }
        yield options.isEmpty() ? name : Map.of(name, options);
      }
    };
  }

  static String show(@Nullable Object spelling) {
    if (spelling instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> entry.getKey() + ": " + show(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    return spelling == null ? "" : spelling.toString();
  }
}

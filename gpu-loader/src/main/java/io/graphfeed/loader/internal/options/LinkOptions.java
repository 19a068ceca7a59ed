package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.model.ValueType.INT;
import static io.graphfeed.loader.internal.options.model.ValueType.TEXT;
import static io.graphfeed.loader.internal.options.model.ValueType.choice;

import io.graphfeed.loader.Exclusion;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Negatives;
import io.graphfeed.loader.internal.options.model.KeyValue;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.ValueType.Shape;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The options for seeds that are edges. */
public final class LinkOptions {
  static final Option<Integer> NEGATIVES =
      Option.of(
          "negatives", "K", INT, "Draw K false destinations for each seed edge. Default: none.");
  static final Option<Boolean> NEVER_TRUE =
      Option.ofSwitch("never-true-negatives", "Never draw an edge of the graph as a negative.");
  static final Option<Boolean> FIXED =
      Option.ofSwitch(
          "fixed-negatives",
          "Draw the same negatives in every epoch, as validation and test splits do.");
  static final Option<Exclusion> EXCLUDE =
      Option.of(
          "exclude",
          "WHAT",
          choice(Exclusion.values()),
          "Keep these edges out of the sample: none, seeds or seeds-and-reverses. Default:"
              + " seeds-and-reverses for listed edges and where a link would otherwise see itself.");
  static final Option<List<KeyValue<String>>> REVERSE_TYPE =
      Option.of(
              "reverse-type",
              "ETYPE=REVERSE",
              TEXT.orInPython("tuple[str, str, str]")
                  .pairs(
                      Shape.MAP,
                      "a:to:b=b:from:a",
                      text -> KeyValue.splitAt(text, text.indexOf('='))),
              "Name the one edge type that holds a type's reverse edges. It may be repeated."
                  + " Default: any type.")
          .byDefault(List.of());

  public static final List<Option<?>> ALL =
      List.of(NEGATIVES, NEVER_TRUE, FIXED, EXCLUDE, REVERSE_TYPE);

  private LinkOptions() {}

  static void check(OptionValues given) {
    given.enables(NEGATIVES, NEVER_TRUE, FIXED);
  }

  static void apply(OptionValues given, LoaderBuilder builder) {
    if (given.has(NEGATIVES)) {
      Negatives rule = Negatives.uniform(given.get(NEGATIVES));
      rule = given.has(NEVER_TRUE) ? rule.neverTrueEdges() : rule;
      builder.negatives(given.has(FIXED) ? rule.fixed() : rule);
    }
    given.ifSet(EXCLUDE, builder::exclude);
    Set<String> seen = new HashSet<>();
    for (KeyValue<String> entry : given.get(REVERSE_TYPE)) {
      // A type's name may hold an equals sign too, so the dataset says where the first one ends.
      String text = entry.toString();
      String type =
          builder.dataset().edgeTypes().keySet().stream()
              .filter(name -> text.startsWith(name + "="))
              .max(Comparator.comparingInt(String::length))
              .orElse(entry.key());
      given.require(seen.add(type), "%s is given twice for '%s'", REVERSE_TYPE, type);
      builder.reverseType(type, text.substring(type.length() + 1));
    }
  }
}

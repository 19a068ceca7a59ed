package io.graphfeed.loader.internal.options.model;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.util.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The type of an option's value, which it reads from text or from JSON's values. */
public final class ValueType<T> {
  /** How a value is written as flags. */
  public enum Shape {
    /** {@code --replace} */
    SWITCH,
    /** {@code --shuffle} or {@code --no-shuffle} */
    NEGATABLE,
    /** {@code --seed 1} */
    SINGLE,
    /** {@code --seeds a --seeds b} */
    REPEATED,
    /** {@code --attach a=x --attach b=y}, which is a dict in Python */
    MAP,
    /** {@code --features a --features b}, or {@code --features a,b} */
    COMMA_SEPARATED
  }

  /** {@code option} is the option's name for messages. */
  interface Reader<T> {
    T read(Object given, String option);
  }

  public static final ValueType<String> TEXT = single("text", "str", text -> text);
  public static final ValueType<Integer> INT = single("an int", "int", Integer::valueOf);
  public static final ValueType<Long> LONG = single("a long", "int", Long::valueOf);
  public static final ValueType<Double> DOUBLE = single("a double", "float", Double::valueOf);
  public static final ValueType<Long> SIZE =
      single(
          "a size such as 512m or 1.5g",
          "int | str",
          text -> Sizes.parse(text).orElseThrow(IllegalArgumentException::new));
  public static final ValueType<Boolean> SWITCH =
      new ValueType<>(Shape.SWITCH, "bool", ValueType::truth);
  static final ValueType<Boolean> NEGATABLE =
      new ValueType<>(Shape.NEGATABLE, "bool", SWITCH.reader);

  public final Shape shape;

  /** The type hint of the keyword in Python's {@code Options}. */
  public final String pythonHint;

  private final Reader<T> reader;

  private ValueType(Shape shape, String pythonHint, Reader<T> reader) {
    this.shape = shape;
    this.pythonHint = pythonHint;
    this.reader = reader;
  }

  T read(@Nullable Object given, String option) {
    if (given == null) {
      throw new InvalidOptionException("the option '" + option + "' has no value");
    }
    return reader.read(given, option);
  }

  /** {@code parser} throws an {@link IllegalArgumentException} at text that is not {@code what}. */
  public static <T> ValueType<T> single(
      String what, String pythonHint, Function<String, T> parser) {
    return new ValueType<>(
        Shape.SINGLE,
        pythonHint,
        (given, option) -> {
          if (given instanceof List || given instanceof Map) {
            throw invalid(option, given, what);
          }
          try {
            return parser.apply(given.toString());
          } catch (IllegalArgumentException e) {
            throw invalid(option, given, what);
          }
        });
  }

  /** One of these constants, by its name or its {@code toString}. */
  public static <E extends Enum<E>> ValueType<E> choice(E[] choices) {
    List<String> names = Arrays.stream(choices).map(Spelling::ofValue).toList();
    return new ValueType<>(
        Shape.SINGLE,
        "Literal[\"" + String.join("\", \"", names) + "\"]",
        (given, option) -> {
          String text = given.toString();
          for (E choice : choices) {
            if (text.equalsIgnoreCase(Spelling.ofValue(choice)) || text.equals(choice.name())) {
              return choice;
            }
          }
          throw new InvalidOptionException(
              "%s is one of %s, not '%s'".formatted(option, String.join(", ", names), text));
        });
  }

  /** The same type, with more of Python's types that its package turns into this one's text. */
  public ValueType<T> orInPython(String hint) {
    return new ValueType<>(shape, pythonHint + " | " + hint, reader);
  }

  /** A list of these, or a lone one. */
  public ValueType<List<T>> repeated() {
    return list(Shape.REPEATED);
  }

  /** The same, and text is also split at its commas. */
  public ValueType<List<T>> commaSeparated() {
    return list(Shape.COMMA_SEPARATED);
  }

  private ValueType<List<T>> list(Shape listShape) {
    return new ValueType<>(
        listShape,
        pythonHint + " | Sequence[" + pythonHint + "]",
        (given, option) -> {
          List<T> values = new ArrayList<>();
          for (Object element : elements(given, listShape)) {
            values.add(read(element, option));
          }
          return List.copyOf(values);
        });
  }

  /**
   * A map to these, or texts of the form {@code KEY=VALUE}.
   *
   * @param splitter divides such a text, or gives null if it is not like {@code example}
   */
  public ValueType<List<KeyValue<T>>> pairs(
      Shape listShape, String example, Function<String, @Nullable KeyValue<String>> splitter) {
    return new ValueType<>(
        listShape,
        (listShape == Shape.MAP ? "" : "str | ") + "Mapping[Any, " + pythonHint + "]",
        (given, option) -> {
          List<KeyValue<T>> pairs = new ArrayList<>();
          if (given instanceof Map<?, ?> map) {
            map.forEach(
                (key, value) -> pairs.add(new KeyValue<>(key.toString(), read(value, option))));
            return List.copyOf(pairs);
          }
          for (Object element : elements(given, listShape)) {
            KeyValue<String> texts = splitter.apply(String.valueOf(element));
            if (texts == null) {
              throw new InvalidOptionException(
                  "%s is like %s, not '%s'".formatted(option, example, element));
            }
            pairs.add(new KeyValue<>(texts.key(), read(texts.value(), option)));
          }
          return List.copyOf(pairs);
        });
  }

  private static List<Object> elements(Object given, Shape listShape) {
    List<Object> elements = new ArrayList<>();
    for (Object element : given instanceof List<?> list ? list : List.of(given)) {
      if (listShape == Shape.COMMA_SEPARATED && element instanceof String text) {
        elements.addAll(List.of(text.split(",", -1)));
      } else {
        elements.add(element);
      }
    }
    return elements;
  }

  private static boolean truth(Object given, String option) {
    String text = given.toString();
    boolean on = text.equalsIgnoreCase("true");
    require(
        on || text.equalsIgnoreCase("false"),
        "the option '%s' is true or false, not '%s'",
        option,
        text);
    return on;
  }

  private static InvalidOptionException invalid(String option, Object given, String what) {
    return new InvalidOptionException(
        "Invalid value for option '%s': '%s' is not %s".formatted(option, given, what));
  }
}

package io.graphfeed.loader.internal.options.model;

import io.graphfeed.dataset.InvalidOptionException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The values that one caller gave to options, and checks that fail in that caller's spelling. */
public final class OptionValues {
  public final Spelling spelling;
  // By name, since hashing a record would bootstrap method handles at every start.
  private final Map<String, Object> values = new HashMap<>();

  public OptionValues(Spelling spelling) {
    this.spelling = spelling;
  }

  /** Reads {@code given} as the option's type. */
  public void set(Option<?> option, @Nullable Object given) {
    Object value = option.type().read(given, spell(option));
    // So that replace=False or attach={} conflicts with nothing.
    boolean blank = value.equals(false) || value.equals(List.of());
    if (!blank || !value.equals(option.defaultValue())) {
      values.put(option.name(), value);
    }
  }

  /** Whether the caller set it. */
  public boolean has(Option<?> option) {
    return values.containsKey(option.name());
  }

  /** The caller's value, or else the default if there is one. */
  @SuppressWarnings("unchecked") // Only the option's own type makes its values.
  public <T> Optional<T> find(Option<T> option) {
    return Optional.ofNullable(has(option) ? (T) values.get(option.name()) : option.defaultValue());
  }

  /** For an option that was set or has a default. */
  public <T> T get(Option<T> option) {
    return find(option).orElseThrow();
  }

  public <T> void ifSet(Option<T> option, Consumer<T> action) {
    if (has(option)) {
      action.accept(get(option));
    }
  }

  public String spell(Option<?> option) {
    return spelling.of(option.name());
  }

  public String spell(Option<?> option, Object value) {
    return spelling.of(option.name(), value);
  }

  /** As {@link InvalidOptionException#require}, and an argument may be an {@link Option}. */
  @SuppressWarnings("AnnotateFormatMethod")
  public void require(boolean condition, String format, Object... arguments) {
    if (!condition) {
      Object[] spelt =
          Arrays.stream(arguments).map(it -> it instanceof Option<?> o ? spell(o) : it).toArray();
      InvalidOptionException.require(false, format, spelt);
    }
  }

  public void conflicts(Option<?> option, Option<?>... others) {
    for (Option<?> other : others) {
      require(!has(option) || !has(other), "%s conflicts with %s", option, other);
    }
  }

  /** Each of {@code dependants} means nothing without {@code option}. */
  public void enables(Option<?> option, Option<?>... dependants) {
    for (Option<?> dependant : dependants) {
      require(has(option) || !has(dependant), "%s needs %s", dependant, option);
    }
  }
}

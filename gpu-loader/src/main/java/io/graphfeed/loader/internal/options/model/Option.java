package io.graphfeed.loader.internal.options.model;

import java.util.ArrayList;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.util.Typos;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The declaration of one option. {@link OptionValues} holds what a caller set it to. */
public final class Option<T> {
  /** Like {@code batch-size}. A {@link Spelling} makes it a flag or a keyword. */
  public final String name;

  /** What stands for the value in the help, such as {@code N}. */
  public final String label;

  public final ValueType<T> type;
  public final String help;
  final @Nullable T byDefault;

  private Option(String name, String label, ValueType<T> type, String help, @Nullable T byDefault) {
    this.name = name;
    this.label = label;
    this.type = type;
    this.help = help;
    this.byDefault = byDefault;
  }

  public static <T> Option<T> of(String name, String label, ValueType<T> type, String help) {
    return new Option<>(name, label, type, help, null);
  }

  /** One that is off unless it is given. */
  public static Option<Boolean> ofSwitch(String name, String help) {
    return of(name, "", ValueType.SWITCH, help).byDefault(false);
  }

  /** One that is on, off, or left to be worked out. */
  public static Option<Boolean> negatable(String name, String help) {
    return of(name, "", ValueType.NEGATABLE, help);
  }

  public Option<T> byDefault(T value) {
    return new Option<>(name, label, type, help, value);
  }

  @SafeVarargs
  public static List<Option<?>> concat(List<Option<?>>... groups) {
    List<Option<?>> all = new ArrayList<>();
    for (List<Option<?>> group : groups) {
      all.addAll(group);
    }
    return List.copyOf(all);
  }

  /** The name that a key stands for. A key is in any case, with {@code -} or {@code _}. */
  public static String nameOf(String key) {
    return key.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The option that a key stands for. {@code owner} is what takes them, for the message. */
  public static Option<?> find(List<Option<?>> known, String key, String owner) {
    String name = nameOf(key);
    for (Option<?> option : known) {
      if (option.name.equals(name)) {
        return option;
      }
    }
    List<String> keys = known.stream().map(option -> Spelling.KEYWORD.of(option.name)).toList();
    throw new InvalidOptionException(
        "%s has no option '%s'%s".formatted(owner, key, Typos.nearest(key, keys)));
  }
}

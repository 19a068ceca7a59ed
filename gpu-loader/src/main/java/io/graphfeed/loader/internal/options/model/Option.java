package io.graphfeed.loader.internal.options.model;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.util.Typos;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one option, from which its flag, its SQL key and its Python keyword are made.
 *
 * @param name like {@code batch-size}; a {@link Spelling} makes it a flag or a keyword
 * @param label what stands for the value in the help, such as {@code N}
 * @param help whole sentences, which end with "Default: ..." unless the option is a switch
 * @param changesBatches whether a run that resumes must give it the same value
 */
public record Option<T>(
    String name,
    String label,
    ValueType<T> type,
    String help,
    @Nullable T defaultValue,
    boolean changesBatches) {

  public static <T> Option<T> of(String name, String label, ValueType<T> type, String help) {
    return new Option<>(name, label, type, help, null, true);
  }

  /** An option that changes only speed or memory use, and never a batch's contents. */
  public static <T> Option<T> ofTuning(String name, String label, ValueType<T> type, String help) {
    return new Option<>(name, label, type, help, null, false);
  }

  /** An option with no value, which is off unless it is given. */
  public static Option<Boolean> ofSwitch(String name, String help) {
    return of(name, "", ValueType.SWITCH, help).byDefault(false);
  }

  /** An option that is on, off, or left to be worked out. */
  public static Option<Boolean> negatable(String name, String help) {
    return of(name, "", ValueType.NEGATABLE, help);
  }

  public Option<T> byDefault(T value) {
    return new Option<>(name, label, type, help, value, changesBatches);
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
      if (option.name().equals(name)) {
        return option;
      }
    }
    List<String> keys = known.stream().map(option -> Spelling.KEYWORD.of(option.name())).toList();
    throw new InvalidOptionException(
        "%s has no option '%s'%s".formatted(owner, key, Typos.nearest(key, keys)));
  }
}

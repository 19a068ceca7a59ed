package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.util.Internal;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An option is out of range, conflicts with another, or names something that does not exist. */
public final class InvalidOptionException extends GraphFeedException {
  private static final long serialVersionUID = 1;

  private final String advice;
  private final @Nullable String option;

  public InvalidOptionException(String message) {
    this(message, message, null);
  }

  private InvalidOptionException(String message, String advice, @Nullable String option) {
    super(message);
    this.advice = advice;
    this.option = option;
  }

  /**
   * Unless the condition holds, throws with advice that ends by naming an option: as the builder's
   * {@code method}, or for other callers by its name, such as {@code as-of}.
   *
   * @hidden
   */
  @Internal
  public static void requireOrAdvise(
      boolean condition, String advice, String method, String option) {
    if (!condition) {
      throw new InvalidOptionException(advice + " " + method, advice, option);
    }
  }

  /**
   * The message, with the option that it advises in a caller's spelling.
   *
   * @hidden
   */
  @Internal
  public String message(UnaryOperator<String> spelling) {
    return option == null ? advice : advice + " " + spelling.apply(option);
  }

  /** Throws with the formatted message unless the condition holds. */
  @SuppressWarnings("AnnotateFormatMethod")
  public static void require(boolean condition, String format, @Nullable Object... values) {
    if (!condition) {
      throw new InvalidOptionException(String.format(Locale.ROOT, format, values));
    }
  }
}

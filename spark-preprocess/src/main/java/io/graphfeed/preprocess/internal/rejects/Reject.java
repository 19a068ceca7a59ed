package io.graphfeed.preprocess.internal.rejects;

import io.graphfeed.dataset.internal.util.Secrets;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One rejected row, as a line of {@code rejects.jsonl} has it.
 *
 * @param line null where rows have no lines; until it is written, it counts from the start of its
 *     task's input
 */
public record Reject(
    String file,
    @Nullable Long line,
    @Nullable String column,
    @Nullable String value,
    String reason,
    String row)
    implements Serializable {
  public Reject {
    file = Secrets.hide(file);
  }

  Reject below(long lines) {
    return line == null ? this : new Reject(file, lines + line, column, value, reason, row);
  }
}

package io.graphfeed.preprocess.internal.rejects;

import io.graphfeed.dataset.internal.util.Secrets;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One rejected row. {@code line} counts from the start of its task's input, or is 0 for none. */
record Reject(
    String file,
    long line,
    @Nullable String column,
    @Nullable String value,
    String reason,
    String row)
    implements Serializable {
  Reject {
    file = Secrets.hide(file);
  }
}

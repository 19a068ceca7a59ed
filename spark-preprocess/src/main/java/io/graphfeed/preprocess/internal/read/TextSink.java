package io.graphfeed.preprocess.internal.read;

import org.jspecify.annotations.Nullable;

/** Receives a row's texts. Each call returns null, or why it refuses the value: "is too long". */
public interface TextSink {
  /** The bytes are valid only during the call. */
  @Nullable String accept(byte[] utf8, int start, int end);

  @Nullable String acceptMissing();
}

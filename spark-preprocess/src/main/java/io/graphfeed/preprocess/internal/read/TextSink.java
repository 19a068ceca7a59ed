package io.graphfeed.preprocess.internal.read;

import org.jspecify.annotations.Nullable;

/** Takes spellings. Each call returns null, or the end of a sentence about a refused value. */
public interface TextSink {
  /** The bytes are valid only during the call. */
  @Nullable String accept(byte[] utf8, int start, int end);

  @Nullable String acceptMissing();
}

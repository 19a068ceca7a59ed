package io.graphfeed.preprocess.internal.features;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A codec for a task's labels. A missing label is an absent row. */
public interface LabelCodec extends Codec {
  /** Null for regression. */
  @Nullable Integer classCount();

  /** The name of each code, or nothing where labels keep their values. */
  List<String> classes();

  /** Keeps the codes of an earlier dataset's task, and numbers new classes after them. */
  LabelCodec knowing(@Nullable Integer classCount, List<String> classes);

  @Override
  LabelCodec withWidth(int width);
}

package io.graphfeed.dataset.internal.format;

/**
 * Makes sure that a local file is there before it is read, as by copying it from a remote store.
 */
public interface FileOrigin {
  /** For a file that is read where it is. */
  FileOrigin NONE = () -> {};

  /** Returns once the whole file is at its local path. */
  void fetch();

  /** Deletes a damaged file if the next {@link #fetch} can replace it, and says whether it did. */
  default boolean discardCopy() {
    return false;
  }
}

package io.graphfeed.dataset.internal.format;

/** Where a local file comes from. */
public interface FileOrigin {
  /** Of a file that is no copy. */
  FileOrigin NONE =
      new FileOrigin() {
        @Override
        public void fetch() {}

        @Override
        public boolean discardCopy() {
          return false;
        }
      };

  /** Returns once the whole file is at its local path. */
  void fetch();

  /** Deletes a damaged file if the next {@link #fetch} can replace it, and says whether it did. */
  boolean discardCopy();
}

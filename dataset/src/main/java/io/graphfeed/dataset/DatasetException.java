package io.graphfeed.dataset;

import java.nio.file.Path;

/** A dataset cannot be used. The message names the file and the cause. */
public final class DatasetException extends GraphFeedException {
  private static final long serialVersionUID = 1;

  /** What is wrong, for callers that react differently to each. */
  public enum Kind {
    /** The path holds no dataset. */
    ABSENT,
    /** The first job that writes here is still running, or was killed. */
    UNFINISHED,
    /** A later release wrote it. */
    TOO_NEW,
    /** A file is missing, unreadable or not as it was written. */
    DAMAGED
  }

  private final Kind kind;
  private final String file;

  public DatasetException(Kind kind, Path file, String cause) {
    this(kind, file.toString(), cause);
  }

  /** For a file on any file system. */
  public DatasetException(Kind kind, String file, String cause) {
    super(file + ": " + cause);
    this.kind = kind;
    this.file = file;
  }

  public static DatasetException damaged(Path file, String cause) {
    return new DatasetException(Kind.DAMAGED, file, cause);
  }

  public Kind kind() {
    return kind;
  }

  public Path file() {
    return Path.of(file);
  }
}

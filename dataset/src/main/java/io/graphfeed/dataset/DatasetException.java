package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.util.Internal;
import io.graphfeed.dataset.internal.util.Secrets;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A dataset cannot be used. The message names the file and the cause. */
public final class DatasetException extends GraphFeedException {
  private static final long serialVersionUID = 1;
  private static final String ACCESS_ADVICE =
      "; check this user's permissions and the connection to the store, and try again";

  /** What is wrong, for callers that react differently to each. */
  public enum Kind {
    /** The path holds no dataset. */
    ABSENT,
    /** The first job that writes here is still running, or was killed. */
    UNFINISHED,
    /** A later release wrote it. */
    TOO_NEW,
    /** A file is missing, or not as it was written. */
    DAMAGED,
    /** A file could not be read, as when the network fails or permission is denied. */
    UNREADABLE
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
    this.file = Secrets.hide(file);
  }

  private DatasetException(Kind kind, String file, String problem, Exception cause) {
    super(file + ": " + problem, cause);
    this.kind = kind;
    this.file = Secrets.hide(file);
  }

  /**
   * For a read that threw. That is damage only if the file is gone, ends early or fails a checksum.
   *
   * @hidden
   */
  @Internal
  public static DatasetException ofRead(Object file, Exception failure) {
    if (failure.getCause() instanceof OutOfMemoryError shortage) {
      throw shortage;
    }
    String name = file.toString();
    String reason = String.valueOf(failure.getMessage());
    // java.io says "not found" of any file that it cannot open, and JNA gives errno in brackets.
    if (failure instanceof NoSuchFileException
        || (failure instanceof FileNotFoundException && !reason.contains("Permission denied"))
        || reason.startsWith("[2] ")) {
      return new DatasetException(Kind.DAMAGED, name, "the file is missing", failure);
    }
    String problem = "cannot read the file: " + failure;
    return failure instanceof EOFException
            || failure.getClass().getSimpleName().equals("ChecksumException")
        ? new DatasetException(Kind.DAMAGED, name, problem, failure)
        : new DatasetException(Kind.UNREADABLE, name, problem + ACCESS_ADVICE, failure);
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

package io.graphfeed.preprocess.internal.read.file;

import java.io.File;
import java.net.URI;
import org.apache.hadoop.fs.Path;

/** What the path of an input means. */
public final class InputPaths {
  private InputPaths() {}

  /** One with no scheme is local, as a dataset's is, whatever Hadoop's default file system is. */
  public static Path of(String location) {
    Path path = new Path(location);
    return path.toUri().getScheme() != null
        ? path
        : path.makeQualified(URI.create("file:///"), new Path(new File("").getAbsolutePath()));
  }

  /** For the user who left the scheme out to mean the default file system. */
  static String whereElse(String location, String defaultSystem) {
    return new Path(location).toUri().getScheme() != null || defaultSystem.startsWith("file:")
        ? ""
        : " on this host; a path with no scheme is local, so start one on fs.defaultFS with "
            + defaultSystem;
  }
}

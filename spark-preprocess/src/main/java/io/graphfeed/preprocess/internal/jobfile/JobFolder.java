package io.graphfeed.preprocess.internal.jobfile;

import io.graphfeed.dataset.internal.yaml.YamlNode;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Resolves a job file's relative paths against its folder. */
record JobFolder(Configuration conf, Path folder) {
  String resolve(YamlNode written) {
    String path = written.text();
    if (path.isEmpty()) {
      throw written.expected("a path");
    }
    if (path.matches("(?s)([A-Za-z][A-Za-z0-9+.-]*:)?/.*")) {
      return path;
    }
    // With no scheme or authority, so that a colon in the name stays part of it.
    Path literal = new Path(folder, new Path(null, null, "./" + path));
    try {
      boolean isGlob = !literal.getFileSystem(conf).exists(literal);
      Path start = isGlob ? new Path(InputFiles.escapeGlob(folder.toString())) : folder;
      return new Path(start, new Path(null, null, "./" + path)).toString();
    } catch (IOException e) {
      throw written.error("cannot read it: " + e.getMessage());
    }
  }

  /** A dataset's {@code file:} location is decoded as a URI, but Hadoop does not encode ours. */
  String resolveDataset(YamlNode written) {
    String path = resolve(written);
    return path.startsWith("file:/") && !path.equals(written.text())
        ? new Path(path).toUri().getPath()
        : path;
  }
}

package io.graphfeed.preprocess.internal.engine;

import java.util.Map;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system, without its {@code chmod} to 755 and 644. What Spark writes then has
 * the modes that the umask and the folder's default ACL give, like the rest of a dataset.
 */
public final class UmaskFileSystem extends LocalFileSystem {
  /** Has one write use this for its local paths. */
  public static final Map<String, String> WRITE_OPTIONS =
      Map.of("fs.file.impl", UmaskFileSystem.class.getName(), "fs.file.impl.disable.cache", "true");

  public UmaskFileSystem() {
    super(
        new RawLocalFileSystem() {
          @Override
          public void setPermission(Path path, FsPermission permission) {}
        });
  }
}

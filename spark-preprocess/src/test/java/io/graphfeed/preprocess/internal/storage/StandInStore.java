package io.graphfeed.preprocess.internal.storage;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.graphfeed.dataset.internal.io.PosixStorage;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Abortable;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * A file system over local folders, with no locks and no positional writes. {@code
 * standin://files/PATH} acts like HDFS. {@code standin://objects/PATH} acts like S3: a file appears
 * when it is closed, and an overwriting rename takes two steps.
 */
public final class StandInStore extends FileSystem {
  public static final String SETTING = "fs.standin.impl";

  /** Hears of each change before it is made, and may fail it. */
  public interface Faults {
    void before(String action, String path) throws IOException;
  }

  public static volatile Faults faults = (action, path) -> {};

  private URI uri;

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    super.initialize(name, conf);
    setConf(conf);
    uri = URI.create(name.getScheme() + "://" + name.getAuthority());
  }

  @Override
  public URI getUri() {
    return uri;
  }

  private boolean holdsObjects() {
    return uri.getAuthority().equals("objects");
  }

  @Override
  public boolean hasPathCapability(Path path, String capability) {
    return holdsObjects() && capability.equals(CommonPathCapabilities.ABORTABLE_STREAM);
  }

  private static java.nio.file.Path local(Path path) {
    return java.nio.file.Path.of(path.toUri().getPath());
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return getLocal(getConf()).getRawFileSystem().open(new Path(local(path).toUri()));
  }

  @Override
  public FSDataOutputStream create(
      Path path, FsPermission mode, boolean overwrite, int size, short n, long b, Progressable p)
      throws IOException {
    if (!holdsObjects()) {
      faults.before("write", path.toString());
      Files.createDirectories(local(path).getParent());
      Files.write(local(path), new byte[0]);
    }
    return new FSDataOutputStream(new Output(path), null);
  }

  private final class Output extends OutputStream implements Abortable {
    private final Path path;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private boolean closed;

    Output(Path path) {
      this.path = path;
    }

    @Override
    public void write(int value) {
      held.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      faults.before("write", path.toString());
      held.write(bytes, offset, length);
    }

    @Override
    public AbortableResult abort() {
      closed = true;
      return null;
    }

    @Override
    public void close() throws IOException {
      if (closed) {
        return;
      }
      closed = true;
      faults.before("close", path.toString());
      if (holdsObjects()) {
        Files.createDirectories(local(path).getParent());
        Files.write(local(path), held.toByteArray());
      } else {
        Files.write(local(path), held.toByteArray(), StandardOpenOption.APPEND);
      }
      faults.before("reply", path.toString());
    }
  }

  @Override
  public FSDataOutputStream append(Path path, int size, Progressable progress) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    faults.before("rename", to.toString());
    if (holdsObjects() && exists(to)) {
      throw new FileAlreadyExistsException(to.toString());
    }
    return !exists(to) && local(from).toFile().renameTo(local(to).toFile());
  }

  @Override
  @SuppressWarnings("deprecation")
  protected void rename(Path from, Path to, Options.Rename... options) throws IOException {
    if (holdsObjects()) {
      super.rename(from, to, options);
    } else {
      faults.before("rename", to.toString());
      Files.move(local(from), local(to), ATOMIC_MOVE);
      faults.before("reply", to.toString());
    }
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    faults.before("delete", path.toString());
    PosixStorage.deleteTree(local(path));
    return true;
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    if (!getFileStatus(path).isDirectory()) {
      return new FileStatus[] {getFileStatus(path)};
    }
    List<FileStatus> children = new ArrayList<>();
    for (String name : local(path).toFile().list()) {
      children.add(statusOf(new Path(path, name)));
    }
    return children.toArray(FileStatus[]::new);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    if (!Files.exists(local(path))) {
      throw new FileNotFoundException(path.toString());
    }
    return statusOf(path);
  }

  private FileStatus statusOf(Path path) {
    File file = local(path).toFile();
    return new FileStatus(
        file.length(), file.isDirectory(), 1, 1 << 26, file.lastModified(), makeQualified(path));
  }

  @Override
  public boolean mkdirs(Path path, FsPermission mode) throws IOException {
    faults.before("write", path.toString());
    Files.createDirectories(local(path));
    return true;
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path(uri + "/");
  }

  @Override
  public void setWorkingDirectory(Path path) {
    throw new UnsupportedOperationException();
  }
}

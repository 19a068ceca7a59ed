package io.graphfeed.preprocess.internal.storage;

import io.graphfeed.dataset.internal.commit.OutputFolder;
import io.graphfeed.dataset.internal.io.FileTarget;
import io.graphfeed.dataset.internal.io.Storage;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;

/** Any Hadoop file system. Files are written front to back, so parts become fragments. */
public record HadoopStorage(Settings settings) implements Storage {
  private static final String HANDLE_SUFFIX = ".upload";

  /** Small when serialised, unlike the configuration itself. */
  interface Settings extends Serializable {
    Configuration get();
  }

  FileSystem systemOf(String path) throws IOException {
    FileSystem system = new Path(path).getFileSystem(settings.get());
    // The wrapper would write a .crc file beside each of ours.
    return system instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : system;
  }

  /** Whether a file appears whole, when its stream is closed, or not at all. */
  boolean isObjectStore(String path) throws IOException {
    return systemOf(path)
        .hasPathCapability(new Path(path), CommonPathCapabilities.ABORTABLE_STREAM);
  }

  /** S3A has no uploads in parts if it encrypts on the client. */
  boolean takesUploads(String path) throws IOException {
    return isObjectStore(path)
        && systemOf(path)
            .hasPathCapability(new Path(path), CommonPathCapabilities.FS_MULTIPART_UPLOADER);
  }

  /** False if the name is taken, which HDFS says by its result and S3A by an exception. */
  boolean renameToNew(String from, String to) throws IOException {
    try {
      return systemOf(to).rename(new Path(from), new Path(to));
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  /** A new name each time, so that attempts of one task cannot disturb each other. */
  static String scratchFileFor(String fileOfRun) {
    return new Path(fileOfRun).getParent() + "/" + OutputFolder.SCRATCH + "/" + UUID.randomUUID();
  }

  @Override
  public String uriOf(String path) {
    return path;
  }

  @Override
  public boolean exists(String path) throws IOException {
    return systemOf(path).exists(new Path(path));
  }

  @Override
  public long size(String file) throws IOException {
    return systemOf(file).getFileStatus(new Path(file)).getLen();
  }

  @Override
  public List<Entry> list(String folder) throws IOException {
    if (!isFolder(folder)) {
      return List.of();
    }
    return Arrays.stream(systemOf(folder).listStatus(new Path(folder)))
        .map(status -> new Entry(status.getPath().getName(), status.getModificationTime()))
        .toList();
  }

  @Override
  public boolean isFolder(String path) throws IOException {
    try {
      return systemOf(path).getFileStatus(new Path(path)).isDirectory();
    } catch (FileNotFoundException e) {
      return false;
    }
  }

  @Override
  public InputStream open(String file, long offset) throws IOException {
    FSDataInputStream in = systemOf(file).open(new Path(file));
    try {
      in.seek(offset);
    } catch (IOException e) {
      in.close();
      throw e;
    }
    return in;
  }

  @Override
  public OutputStream create(String file) throws IOException {
    return systemOf(file).create(new Path(file));
  }

  @Override
  public void createFolder(String folder) throws IOException {
    if (!systemOf(folder).mkdirs(new Path(folder))) {
      throw new IOException("cannot create the folder " + folder);
    }
  }

  @Override
  public void reserve(String file, long bytes) {
    // The file first exists when it is assembled.
  }

  @Override
  public Part openPart(List<FileTarget> places) throws IOException {
    String fragment = scratchFileFor(places.get(0).file());
    return new Part(create(fragment), fragment);
  }

  @Override
  public void replace(String staged, String file) throws IOException {
    if (!isObjectStore(file)) {
      new Renamer(systemOf(file)).renameOver(new Path(staged), new Path(file));
      return;
    }
    // A rename would delete the old object first.
    if (takesUploads(file)) {
      upload(staged, file);
    } else {
      put(read(staged), file);
    }
    delete(staged);
  }

  /** Unlike a plain request, an upload can be aborted by another job, which finds its handle. */
  private void upload(String staged, String file) throws IOException {
    MultipartUpload upload = MultipartUpload.start(this, file);
    try {
      write(staged + HANDLE_SUFFIX, upload.handle());
      // Only now, so that a job which deletes this file later also sees the handle.
      byte[] content = read(staged);
      upload.complete(
          List.of(upload.put(1, true, new ByteArrayInputStream(content), content.length)));
    } catch (IOException e) {
      FileAssembly.abort(upload);
      throw e;
    }
    delete(staged + HANDLE_SUFFIX);
  }

  private void put(byte[] content, String file) throws IOException {
    try (FSDataOutputStream out = systemOf(file).create(new Path(file))) {
      try {
        out.write(content);
      } catch (IOException e) {
        out.abort();
        throw e;
      }
    }
  }

  @Override
  public boolean revoke(String staged, String file) throws IOException {
    if (isObjectStore(file) && !takesUploads(file)) {
      // Its writer may hold the bytes in memory already.
      return !exists(staged);
    }
    delete(staged);
    try {
      new MultipartUpload(this, file, read(staged + HANDLE_SUFFIX)).abort();
    } catch (FileNotFoundException e) {
      // No upload was begun, or it has ended.
    }
    return true;
  }

  @Override
  public void flush(String path) {
    // Closing a stream hands its bytes to the store.
  }

  @Override
  public void delete(String path) throws IOException {
    systemOf(path).delete(new Path(path), true);
  }

  /** Reaches the overwriting rename, which is atomic on HDFS but protected. */
  private static final class Renamer extends FilterFileSystem {
    Renamer(FileSystem system) {
      super(system);
    }

    void renameOver(Path from, Path to) throws IOException {
      rename(from, to, Options.Rename.OVERWRITE);
    }
  }
}

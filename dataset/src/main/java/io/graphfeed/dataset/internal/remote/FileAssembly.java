package io.graphfeed.dataset.internal.remote;

import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.io.PartWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Joins the fragments that tasks wrote into a run's final files, with a task for each file or, on
 * S3, for each upload part.
 */
public final class FileAssembly {
  /** Copies a whole file, or one numbered part of an upload. */
  public record Task(
      HadoopStorage storage,
      FileSlice slice,
      @Nullable MultipartUpload upload,
      int number,
      boolean last)
      implements Serializable {

    /** Returns a part's receipt. */
    public byte[] run() {
      try {
        if (upload != null) {
          return upload.put(number, last, slice);
        }
        copyWhole();
        return new byte[0];
      } catch (IOException e) {
        throw PartWriter.failed(slice.file(), e);
      }
    }

    // By way of a rename, so that a failed or late attempt cannot cut a finished file short.
    private void copyWhole() throws IOException {
      String file = slice.file();
      String attempt = HadoopStorage.scratchFileFor(file);
      try (OutputStream out = storage.create(attempt)) {
        slice.copyTo(out, storage);
      }
      if (!storage.exists(file) && !storage.renameToNew(attempt, file) && !storage.exists(file)) {
        throw new IOException("cannot rename " + attempt);
      }
    }
  }

  private record Open(MultipartUpload upload, int firstTask, int endTask) {}

  private FileAssembly() {}

  /** {@code executors} runs the tasks and returns their results in order. */
  public static void run(
      HadoopStorage storage,
      Map<String, List<FilePiece>> files,
      Function<List<Task>, List<byte[]>> executors) {
    List<Task> tasks = new ArrayList<>();
    Deque<Open> uploads = new ArrayDeque<>();
    String current = "";
    try {
      for (Map.Entry<String, List<FilePiece>> file : files.entrySet()) {
        current = file.getKey();
        FileSlice whole = new FileSlice(current, file.getValue());
        if (whole.bytes() <= MultipartUpload.LEAST_PART_BYTES || !storage.takesUploads(current)) {
          tasks.add(new Task(storage, whole, null, 1, true));
          continue;
        }
        List<FileSlice> parts = MultipartUpload.partsOf(whole);
        MultipartUpload upload = MultipartUpload.start(storage, current);
        uploads.add(new Open(upload, tasks.size(), tasks.size() + parts.size()));
        for (int number = 1; number <= parts.size(); number++) {
          tasks.add(
              new Task(storage, parts.get(number - 1), upload, number, number == parts.size()));
        }
      }
      List<byte[]> receipts = executors.apply(tasks);
      for (; !uploads.isEmpty(); uploads.remove()) {
        Open open = uploads.element();
        current = open.upload.file();
        open.upload.complete(receipts.subList(open.firstTask, open.endTask));
      }
    } catch (IOException e) {
      throw PartWriter.failed(current, e);
    } finally {
      uploads.forEach(open -> abort(open.upload));
    }
  }

  // The parts of an unfinished upload are invisible, but are paid for.
  static void abort(MultipartUpload upload) {
    try {
      upload.abort();
    } catch (IOException e) {
      // The failure that left the upload open is the one to report.
    }
  }
}

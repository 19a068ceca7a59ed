package io.graphfeed.preprocess.internal.storage;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.write.PartWriter;
import io.graphfeed.dataset.internal.write.Piece;
import io.graphfeed.dataset.internal.write.Storage;
import io.graphfeed.preprocess.internal.Boxed;
import io.graphfeed.preprocess.internal.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The steps of writing a dataset that need Spark. */
public final class Outputs {
  private Outputs() {}

  /** Writes Parquet into a folder of the run, and returns the checksums of its files. */
  public static List<Piece> parquet(Run run, Dataset<Row> rows, String folderName) {
    Storage storage = run.writer().storage();
    String folder = run.writer().runDirectory() + "/" + folderName;
    rows.write()
        .options(UmaskFileSystem.WRITE_OPTIONS)
        .option("parquet.enable.dictionary", false)
        .parquet(storage.uriOf(folder));
    return Boxed.collect(
        run.taskPer(keepOnlyParquet(storage, folder))
            .flatMap(file -> Piece.ofFile(storage, file, Piece.BLOCK_BYTES).iterator()));
  }

  // Hadoop leaves a success marker, and may leave a .crc file beside each part.
  private static List<String> keepOnlyParquet(Storage storage, String folder) {
    List<String> parts = new ArrayList<>();
    try {
      for (Storage.Entry entry : storage.list(folder)) {
        String file = folder + "/" + entry.name();
        if (file.endsWith(".parquet")) {
          parts.add(file);
        } else {
          storage.delete(file);
        }
      }
    } catch (IOException e) {
      throw PartWriter.failed(folder, e);
    }
    return parts;
  }

  /** Commits the run, once executors have assembled any files that were written as fragments. */
  public static Manifest commit(Run run, String name, long rejectedRows, Map<String, Object> job) {
    if (run.writer().storage() instanceof HadoopStorage storage) {
      Assembly.run(
          storage,
          run.writer().finishFiles(),
          tasks -> Boxed.collect(run.taskPer(tasks).map(Assembly.Task::run)));
    }
    return run.writer().commit(name, rejectedRows, job);
  }
}

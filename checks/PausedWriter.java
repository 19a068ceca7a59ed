import io.graphfeed.dataset.DatasetRuns;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.spark.internal.storage.RemoteDatasets;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.impl.S3AMultipartUploaderBuilder;

/** Takes a URI and --conf flags. A commit pauses before its last request, and another passes it. */
public final class PausedWriter {
  private static DatasetRuns runs;

  public static void main(String[] arguments) {
    Thread.currentThread().setContextClassLoader(PausedWriter.class.getClassLoader());
    Map<String, String> conf = new HashMap<>();
    conf.put("spark.hadoop.fs.s3a.impl", Pausing.class.getName());
    for (int i = 1; i < arguments.length; i++) {
      String[] setting = arguments[i].split("=", 3);
      conf.put(setting[1], setting[2]);
    }
    runs = DatasetRuns.in(RemoteDatasets.folderAt(arguments[0], conf));
    try {
      runs.keep(3);
    } catch (GraphFeedException e) {
      System.out.println(e.getMessage());
    }
  }

  public static final class Pausing extends S3AFileSystem {
    // Those of the first upload: to start it, to send its part and to complete it.
    private static final int LAST_REQUEST = 3;

    private int requests;
    private String pausedClaim = "";

    @Override
    public S3AMultipartUploaderBuilder createMultipartUploader(Path file) throws IOException {
      if (++requests == LAST_REQUEST) {
        for (FileStatus entry : listStatus(new Path(file.getParent(), "data"))) {
          pausedClaim = entry.isFile() ? entry.getPath().getName() : pausedClaim;
        }
        runs.keep(7);
      }
      return super.createMultipartUploader(file);
    }

    /** Makes the pause a long one. */
    @Override
    public FileStatus[] listStatus(Path folder) throws IOException {
      FileStatus[] entries = List.of(super.listStatus(folder)).toArray(FileStatus[]::new);
      for (int i = 0; i < entries.length; i++) {
        if (entries[i].getPath().getName().equals(pausedClaim)) {
          entries[i] = new FileStatus(0, false, 1, 1, 0, entries[i].getPath());
        }
      }
      return entries;
    }
  }
}

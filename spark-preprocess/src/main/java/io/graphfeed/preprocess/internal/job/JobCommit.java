package io.graphfeed.preprocess.internal.job;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.storage.FileAssembly;
import io.graphfeed.preprocess.internal.storage.HadoopStorage;
import java.util.Map;

/** The steps of writing a dataset that need Spark. */
public final class JobCommit {
  private JobCommit() {}

  /** Commits the run, once executors have assembled any files that were written as fragments. */
  public static Manifest commit(
      JobContext run, String name, long rejectedRows, Map<String, Object> job) {
    if (run.writer().storage() instanceof HadoopStorage storage) {
      FileAssembly.run(
          storage,
          run.writer().finishFiles(),
          tasks -> JavaSerialized.collect(run.taskPer(tasks).map(FileAssembly.Task::run)));
    }
    return run.writer().commit(name, rejectedRows, job);
  }
}

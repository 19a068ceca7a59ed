package io.graphfeed.preprocess.internal.storage;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.preprocess.internal.Boxed;
import io.graphfeed.preprocess.internal.Run;
import java.util.Map;

/** The steps of writing a dataset that need Spark. */
public final class Outputs {
  private Outputs() {}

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

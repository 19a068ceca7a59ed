package io.graphfeed.dataset.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.io.PartWriter;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ResourceShortageTest {
  private static final String LOST = "Lost task 0.3 in stage 1.0 (TID 5) (node7 executor 2): ";
  private static final String FULL = "No space left on device";

  private static GraphFeedException inTask(String reason, Throwable cause) {
    return GraphFeedException.findIn(new Exception(LOST + reason, cause));
  }

  @Test
  void anExecutorsMemoryIsNamedWithItsHostAndSetting() {
    assertThat(inTask("", new OutOfMemoryError("Java heap space")))
        .hasMessageContainingAll("executor 2 on node7", "Java heap", "spark.executor.memory ");
    String exit = "ExecutorLostFailure (executor 2 exited caused by one of the running tasks) ";
    assertThat(inTask(exit + "Reason: Command exited with code 52", null))
        .hasMessageContainingAll("executor 2 on node7", "Java heap", "spark.executor.memory ");
    assertThat(inTask(exit + "Reason: \ntermination reason: OOMKilled", null))
        .hasMessageContaining("spark.executor.memoryOverhead");
    assertThat(inTask(exit + "Reason: Command exited with code 1", null)).isNull();
  }

  @Test
  void otherMemoryIsNotCalledHeap() {
    assertThat(inTask("", new OutOfMemoryError("Cannot reserve 9 bytes of direct buffer memory")))
        .hasMessageContaining("MaxDirectMemorySize");
    assertThat(inTask("", new OutOfMemoryError("unable to create native thread")))
        .hasMessageContaining("ulimit -u");
  }

  @Test
  void aFullDiskIsTheOutputsOrSparks() {
    GraphFeedException output = inTask("", PartWriter.failed("/out/a.npy", new IOException(FULL)));
    assertThat(output).hasMessageContainingAll("/out/a.npy", FULL, "output path");
    assertThat(GraphFeedException.findIn(output)).isSameAs(output);

    IOException shuffle = new IOException(FULL);
    shuffle.setStackTrace(
        new StackTraceElement[] {
          new StackTraceElement("org.apache.spark.storage.DiskBlockObjectWriter", "write", null, 1)
        });
    assertThat(inTask("", shuffle)).hasMessageContainingAll("node7", FULL, "spark.local.dir");
  }

  @Test
  void inputThatSpeaksOfAFullDiskIsNone() {
    GraphFeedException badRow = new GraphFeedException("'" + FULL + "' is not a number");
    assertThat(inTask(badRow.toString(), badRow)).isSameAs(badRow);
  }
}

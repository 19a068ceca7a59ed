package io.graphfeed.cli.spark;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** Keeps a bar of the running Spark stages' tasks on the last line of a terminal. */
public final class TaskBar extends SparkListener implements AutoCloseable {
  private static final int COLUMNS = 72;
  private static final String CLEAR = "\r" + " ".repeat(COLUMNS) + "\r";

  private final PrintWriter terminal;
  private final ProgressBar bar;
  private final Set<Integer> runningStages = new HashSet<>();
  private boolean closed;

  public TaskBar(PrintWriter terminal) {
    this.terminal = terminal;
    this.bar =
        new ProgressBarBuilder()
            .setTaskName("           tasks")
            .setStyle(ProgressBarStyle.ASCII)
            .hideEta()
            .continuousUpdate()
            .setUpdateIntervalMillis(200)
            .setConsumer(new DelegatingProgressBarConsumer(this::draw, COLUMNS))
            .build();
  }

  /** {@link System#console} speaks only for stdin and stdout. */
  public static boolean stderrIsTerminal() {
    try {
      return Path.of("/dev/stderr").toRealPath().toString().matches("/dev/(pts/|tty).*");
    } catch (IOException pipe) {
      return false;
    }
  }

  @Override
  public synchronized void onStageSubmitted(SparkListenerStageSubmitted event) {
    long tasks = event.stageInfo().numTasks();
    if (runningStages.isEmpty()) {
      bar.reset().maxHint(tasks);
    } else {
      bar.maxHint(bar.getMax() + tasks);
    }
    runningStages.add(event.stageInfo().stageId());
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd event) {
    if (event.taskInfo().successful() && runningStages.contains(event.stageId())) {
      bar.step();
    }
  }

  @Override
  public synchronized void onStageCompleted(SparkListenerStageCompleted event) {
    runningStages.remove(event.stageInfo().stageId());
    if (runningStages.isEmpty()) {
      write(CLEAR);
    }
  }

  /** Prints a line that stays, above the bar. */
  public synchronized void println(String line) {
    write(CLEAR + line + System.lineSeparator());
  }

  private synchronized void draw(String line) {
    if (!runningStages.isEmpty()) {
      write("\r" + line);
    }
  }

  private void write(String text) {
    if (!closed) {
      terminal.print(text);
      terminal.flush();
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      write(CLEAR);
      closed = true;
    }
    bar.close();
  }
}

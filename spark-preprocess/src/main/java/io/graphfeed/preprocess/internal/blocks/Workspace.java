package io.graphfeed.preprocess.internal.blocks;

import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.io.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;

/** Gives a task the scratch folder to spill to, and the number of rows that it may hold. */
public record Workspace(Storage storage, String scratch, int taskRows) implements Serializable {
  private static final int SAMPLES_PER_TASK = 64;

  /** Each call makes a new file, so attempts of one task cannot disturb each other. */
  public <T extends Serializable> SpillFile<T> store(T value) {
    // Spark stops a killed task only between its items, and one item can be a whole file.
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.killTaskIfInterrupted();
    }
    String file = scratch + "/" + UUID.randomUUID();
    try {
      return SpillFile.write(storage, file, value);
    } catch (IOException e) {
      throw PartWriter.failed(file, e);
    }
  }

  /** An id costs several times what an edge does. */
  public int taskIds() {
    return taskRows / 2;
  }

  public long taskBytes() {
    return 8L * taskRows;
  }

  /** How many rows of this size a task takes. */
  public int rowsOf(long rowBytes) {
    return (int) Math.max(1, taskBytes() / Math.max(8, rowBytes));
  }

  /** Which of a block's items to sample, if they will be cut into parts of {@code partSize}. */
  public static IntStream sample(int items, int partSize) {
    int stride = stride(partSize);
    int first = ThreadLocalRandom.current().nextInt(stride);
    return IntStream.iterate(first, i -> i < items, i -> i + stride);
  }

  /** The distinct, ascending values that cut the sampled items into parts of about that size. */
  public static <T> List<T> cuts(List<T> samples, Comparator<T> order, int partSize) {
    List<T> sorted = samples.stream().sorted(order).toList();
    List<T> cuts = new ArrayList<>();
    int step = partSize / stride(partSize);
    for (int i = step; i < sorted.size(); i += step) {
      if (order.compare(sorted.get(i - step), sorted.get(i)) != 0) {
        cuts.add(sorted.get(i));
      }
    }
    return cuts;
  }

  private static int stride(int partSize) {
    return Math.max(1, partSize / SAMPLES_PER_TASK);
  }
}

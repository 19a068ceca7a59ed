package io.graphfeed.preprocess.internal.rejects;

import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.io.FileTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.context.JobContext;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A run's rejected rows, in the order in which they were added. */
public final class Rejects {
  private final List<RejectBatch> batches = new ArrayList<>();

  public void add(RejectBatch... more) {
    Collections.addAll(batches, more);
  }

  /** Running the result forgets the rows that were added since. */
  public Runnable savepoint() {
    int kept = batches.size();
    return () -> batches.subList(kept, batches.size()).clear();
  }

  /** Leaves out the rows that an earlier run's file has, since its table was only read again. */
  public void forgetThoseIn(JobContext run, String file) {
    if (!batches.isEmpty()) {
      List<RejectBatch> fresh =
          RepeatedRejects.without(run, batches, run.workspace().storage().uriOf(file));
      batches.clear();
      batches.addAll(fresh);
    }
  }

  public long count() {
    return batches.stream().mapToLong(RejectBatch::rows).sum();
  }

  /** Writes {@code rejects.jsonl}, if any row was rejected. */
  public void write(JobContext run) {
    if (batches.isEmpty()) {
      return;
    }
    run.stage("Writing rejected rows");
    // Sizes come first: they depend on line numbers, which no reading task knew.
    List<Integer> sizes =
        JavaSerialized.collect(run.sharedTasks(batches).map(batch -> batch.toJson().length));
    List<Placed> placed = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < batches.size(); i++) {
      placed.add(new Placed(batches.get(i), bytes));
      bytes += sizes.get(i);
    }
    FileTarget target = run.writer().rejects(bytes, count());
    JavaSerialized.collect(run.sharedTasks(placed).map(part -> part.write(target)))
        .forEach(run.writer()::wrote);
  }

  private record Placed(RejectBatch batch, long offset) implements Serializable {
    List<FilePiece> write(FileTarget target) throws IOException {
      byte[] json = batch.toJson();
      try (PartWriter out = target.openAtByte(offset)) {
        out.put(json, 0, json.length);
        return out.finish();
      }
    }
  }
}

package io.graphfeed.preprocess.internal.tasks;

import io.graphfeed.dataset.Split;
import io.graphfeed.preprocess.internal.attributes.RowFlags;
import io.graphfeed.preprocess.internal.attributes.SeedRows;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects one Spark task's seeds in their order, and stores them a block at a time. */
final class SeedBuffer {
  private final Workspace workspace;
  private final String task;
  private final String type;
  private final List<SeedRows.Part> parts = new ArrayList<>();
  private SeedRows seeds;

  SeedBuffer(Workspace workspace, String task, String type) {
    this.workspace = workspace;
    this.task = task;
    this.type = type;
    seeds = empty(type.contains(":") ? 2 : 1);
  }

  static SeedRows empty(int ends) {
    return new SeedRows(
        Stream.generate(LongList::new).limit(ends).toList(),
        new ValueColumn(),
        new LongList(),
        new LongList());
  }

  /** Where the next seed's label goes, before it is added. */
  ValueColumn labels() {
    return seeds.labels();
  }

  /** Only a pair has a destination. */
  void add(long node, long destination, long time, @Nullable Split split) {
    for (int end = 0; end < seeds.ends().size(); end++) {
      seeds.ends().get(end).add(end == 0 ? node : destination);
    }
    seeds.times().add(time);
    seeds.splits().add(RowFlags.withSplit(0, 0, split));
    if (seeds.labels().byteCount() + 24L * seeds.times().size() >= workspace.taskBytes()) {
      finish();
    }
  }

  List<SeedRows.Part> finish() {
    if (seeds.times().size() > 0) {
      parts.add(seeds.store(workspace, task, type));
      seeds = empty(seeds.ends().size());
    }
    return parts;
  }
}

package io.graphfeed.preprocess.internal.engine;

import io.graphfeed.preprocess.internal.blocks.BlockShuffle;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeInput;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.numbering.IdOccurrences;
import io.graphfeed.preprocess.internal.numbering.IdSpace;
import io.graphfeed.preprocess.internal.numbering.Numbering;
import io.graphfeed.preprocess.internal.numbering.PackedNumbering;
import io.graphfeed.preprocess.internal.sort.HeavyKeys;
import io.graphfeed.preprocess.internal.sort.PackedSort;
import java.util.List;
import java.util.Map;

/** The engine that numbers and sorts in blocks of primitive arrays, which is faster on CPUs. */
public record PackedEngine(JobContext run) implements Engine {
  @Override
  public Numbering number(Map<IdSpace, List<IdOccurrences>> types) {
    return PackedNumbering.run(run, types);
  }

  @Override
  public <R> List<R> sort(
      List<EdgeInput> inputs,
      EdgeSchema schema,
      boolean byTime,
      HeavyKeys heavyKeys,
      BlockShuffle.Receiver<EdgeBlock, R> receiver) {
    return PackedSort.run(run, inputs, schema, byTime, heavyKeys, receiver);
  }
}

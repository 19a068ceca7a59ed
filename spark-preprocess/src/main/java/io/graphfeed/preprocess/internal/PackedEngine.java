package io.graphfeed.preprocess.internal;

import io.graphfeed.preprocess.internal.edges.Crowds;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeInput;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.edges.PackedSort;
import io.graphfeed.preprocess.internal.ids.IdSpace;
import io.graphfeed.preprocess.internal.ids.Mention;
import io.graphfeed.preprocess.internal.ids.Numbering;
import io.graphfeed.preprocess.internal.ids.PackedNumbering;
import java.util.List;
import java.util.Map;

/** Numbers and sorts in blocks of primitive arrays. */
record PackedEngine(Run run) implements Engine {
  @Override
  public Numbering number(Map<IdSpace, List<Mention>> types) {
    return PackedNumbering.run(run, types);
  }

  @Override
  public <R> List<R> sort(
      List<EdgeInput> inputs,
      EdgeSchema schema,
      boolean byTime,
      Crowds crowds,
      Exchange.Receiver<EdgeBlock, R> receiver) {
    return PackedSort.run(run, inputs, schema, byTime, crowds, receiver);
  }
}

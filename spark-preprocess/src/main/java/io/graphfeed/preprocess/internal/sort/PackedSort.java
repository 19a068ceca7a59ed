package io.graphfeed.preprocess.internal.sort;

import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.blocks.BlockShuffle;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Routing;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeInput;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import scala.Tuple2;

/** Sorts edges by sending blocks of them to the tasks that own their ranges. */
public final class PackedSort {
  private PackedSort() {}

  /** As {@link io.graphfeed.preprocess.internal.engine.Engine#sort}. */
  public static <R> List<R> run(
      JobContext run,
      List<EdgeInput> inputs,
      EdgeSchema schema,
      boolean byTime,
      HeavyKeys heavyKeys,
      BlockShuffle.Receiver<EdgeBlock, R> receiver) {
    EdgeRanges ranges =
        new EdgeRanges(
            EdgeInput.samplesOf(inputs, byTime),
            heavyKeys.cuts(),
            schema.nodes(),
            run.workspace().taskRows());
    return JavaSerialized.collect(
        BlockShuffle.<EdgeBlock, R>deliver(
            run.taskPer(BlockShuffle.batches(inputs, EdgeInput::bytes, run.workspace().taskBytes()))
                .flatMap(List::iterator)
                .flatMap(input -> heavyKeys.load(input).iterator())
                .flatMap(block -> route(block, ranges, schema, byTime).iterator()),
            ranges.count(),
            (range, blocks) -> receiver.receive(range, sort(blocks, byTime))));
  }

  private static List<Tuple2<Integer, EdgeBlock>> route(
      HeavyKeys.Divided block, EdgeRanges ranges, EdgeSchema schema, boolean byTime) {
    EdgeBlock edges = block.edges();
    long offset = schema.destinationOffset(edges.type());
    Routing routing = new Routing(ranges.rangesOf(block, offset, byTime), ranges.count());
    LongList[] sources = routing.scatter(edges.sources());
    LongList[] destinations = routing.scatter(edges.destinations());
    Attributes attributes = edges.attributes();
    return routing.pack(
        0,
        range ->
            new EdgeBlock(
                edges.type(),
                sources[range],
                destinations[range],
                attributes == null ? null : attributes.select(routing.items(range))));
  }

  private static List<EdgeBlock> sort(List<EdgeBlock> blocks, boolean byTime) {
    Map<Integer, List<EdgeBlock>> byType =
        blocks.stream()
            .collect(
                Collectors.groupingBy(
                    EdgeBlock::type, TreeMap::new, Collectors.toCollection(ArrayList::new)));
    blocks.clear();
    return byType.values().stream().map(own -> RadixSort.sort(own, byTime)).toList();
  }
}

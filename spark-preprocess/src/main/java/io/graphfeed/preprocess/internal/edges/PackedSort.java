package io.graphfeed.preprocess.internal.edges;

import io.graphfeed.preprocess.internal.Boxed;
import io.graphfeed.preprocess.internal.Exchange;
import io.graphfeed.preprocess.internal.Longs;
import io.graphfeed.preprocess.internal.Routing;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.attributes.Attributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import scala.Tuple2;

/** Sorts edges by sending blocks of them to the tasks that own their ranges. */
public final class PackedSort {
  private PackedSort() {}

  /** As {@link io.graphfeed.preprocess.internal.Engine#sort}. */
  public static <R> List<R> run(
      Run run,
      List<EdgeInput> inputs,
      EdgeSchema schema,
      boolean byTime,
      Crowds crowds,
      Exchange.Receiver<EdgeBlock, R> receiver) {
    EdgeRanges ranges =
        new EdgeRanges(
            EdgeInput.samplesOf(inputs, byTime),
            crowds.cuts(),
            schema.nodes(),
            run.workspace().taskRows());
    return Boxed.collect(
        Exchange.<EdgeBlock, R>deliver(
            run.taskPer(Exchange.batches(inputs, EdgeInput::bytes, run.workspace().taskBytes()))
                .flatMap(List::iterator)
                .flatMap(input -> crowds.load(input).iterator())
                .flatMap(block -> route(block, ranges, schema, byTime).iterator()),
            ranges.count(),
            (range, blocks) -> receiver.receive(range, sort(blocks, byTime))));
  }

  private static List<Tuple2<Integer, EdgeBlock>> route(
      Crowds.Divided block, EdgeRanges ranges, EdgeSchema schema, boolean byTime) {
    EdgeBlock edges = block.edges();
    long offset = schema.destinationOffset(edges.type());
    Routing routing = new Routing(ranges.rangesOf(block, offset, byTime), ranges.count());
    Longs[] sources = routing.scatter(edges.sources());
    Longs[] destinations = routing.scatter(edges.destinations());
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

package io.graphfeed.preprocess.internal.engine;

import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.blocks.BlockShuffle;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Routing;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeInput;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.numbering.IdOccurrences;
import io.graphfeed.preprocess.internal.numbering.IdSpace;
import io.graphfeed.preprocess.internal.numbering.Numbering;
import io.graphfeed.preprocess.internal.numbering.PackedNumbering;
import io.graphfeed.preprocess.internal.sort.EdgeRanges;
import io.graphfeed.preprocess.internal.sort.HeavyKeys;
import io.graphfeed.preprocess.internal.sort.RadixSort;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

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
    EdgeRanges ranges =
        new EdgeRanges(
            EdgeInput.samplesOf(inputs, byTime),
            heavyKeys.cuts(),
            schema.nodes(),
            run.workspace().taskRows());
    JavaRDD<R> sorted =
        BlockShuffle.<EdgeBlock, R>deliver(
            run.batched(inputs, EdgeInput::bytes, run.workspace().taskBytes())
                .flatMap(input -> heavyKeys.load(input).iterator())
                .flatMap(block -> route(block, ranges, schema, byTime).iterator()),
            ranges.count(),
            (range, blocks) -> receiver.receive(range, sortRange(blocks, byTime)));
    List<R> results = JavaSerialized.collect(sorted);
    BlockShuffle.discard(sorted);
    return results;
  }

  /** Cuts a block into one for each task that owns a range of its edges. */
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

  private static List<EdgeBlock> sortRange(List<EdgeBlock> blocks, boolean byTime) {
    Map<Integer, List<EdgeBlock>> byType =
        blocks.stream()
            .collect(
                Collectors.groupingBy(
                    EdgeBlock::type, TreeMap::new, Collectors.toCollection(ArrayList::new)));
    blocks.clear();
    return byType.values().stream().map(own -> RadixSort.sort(own, byTime)).toList();
  }
}

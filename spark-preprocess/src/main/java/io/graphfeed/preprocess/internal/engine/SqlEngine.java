package io.graphfeed.preprocess.internal.engine;

import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.preprocess.internal.blocks.BlockShuffle;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeInput;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.numbering.IdOccurrences;
import io.graphfeed.preprocess.internal.numbering.IdSpace;
import io.graphfeed.preprocess.internal.numbering.Numbering;
import io.graphfeed.preprocess.internal.numbering.UnknownIds;
import io.graphfeed.preprocess.internal.sort.HeavyKeys;
import io.graphfeed.preprocess.internal.spec.EdgeSpec;
import io.graphfeed.preprocess.internal.spec.EdgeTableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The engine that numbers, joins and sorts with DataFrame operations, which RAPIDS runs on GPUs.
 */
public final class SqlEngine implements Engine {
  private final DataFrames frames;
  private final List<DataFrameEdges> adopted = new ArrayList<>();

  public SqlEngine(JobContext run) {
    this.frames = new DataFrames(run);
  }

  @Override
  public boolean adopt(EdgeTableSpec table, Predicate<String> adds) {
    Optional<DataFrameEdges> plain = DataFrameEdges.read(frames, table, adds);
    plain.ifPresent(adopted::add);
    return plain.isPresent();
  }

  @Override
  public Numbering number(Map<IdSpace, List<IdOccurrences>> types) {
    List<String> names = types.keySet().stream().map(IdSpace::type).toList();
    SqlNumbering numbering =
        new SqlNumbering(frames, types, adopted.stream().map(e -> e.occurrences(names)).toList());
    Numbering result = numbering.result();
    if (!adopted.isEmpty()) {
      frames.run().stage("Joining edges to nodes");
      adopted.forEach(edges -> edges.map(frames, numbering.idMap(), names));
    }
    return result;
  }

  @Override
  public UnknownIds unknownIdsOf(EdgeTableSpec table) {
    return adopted.stream()
        .filter(edges -> edges.table.equals(table))
        .findFirst()
        .map(DataFrameEdges::unknown)
        .orElse(UnknownIds.NONE);
  }

  @Override
  public <R> List<R> sort(
      List<EdgeInput> inputs,
      EdgeSchema schema,
      boolean byTime,
      HeavyKeys heavyKeys,
      BlockShuffle.Receiver<EdgeBlock, R> receiver) {
    JobContext run = frames.run();
    Dataset<Row> edges =
        frames.table(
            EdgeRows.SCHEMA,
            run.sharedTasks(inputs)
                .flatMap(input -> heavyKeys.load(input).iterator())
                .flatMap(block -> EdgeRows.of(block, schema)));
    long count = 0;
    long widest = 0;
    for (EdgeInput input : inputs) {
      count += input.size() * (input.reverse() == EdgeSchema.NO_REVERSE ? 1L : 2L);
      widest = Math.max(widest, input.bytes() / input.size());
    }
    for (int i = 0; i < adopted.size() && byTime; i++) {
      EdgeSpec spec = adopted.get(i).table.spec();
      edges = edges.union(adopted.get(i).rows(schema));
      count += adopted.get(i).count() * (spec.reverseOf(spec.type().name()) == null ? 1 : 2);
    }
    // Spark cuts ranges by rows, and one may hold only the widest.
    long ranges = Sizes.ceilDiv(count, run.workspace().rowsOf(widest));
    List<R> results =
        DataFrames.read(
            DataFrames.sorted(edges, ranges, EdgeRows.order(byTime)),
            (range, rows) -> receiver.receive(range, EdgeRows.toBlocks(rows, schema)));
    // Spark plans no partition for a result that it knows to be empty.
    return results.isEmpty() ? List.of(receiver.receive(0, List.of())) : results;
  }
}

package io.graphfeed.notebooks;

import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Tensor;
import java.util.Arrays;
import java.util.List;

/** Shows a batch's tensors and how it grows with each hop, without copying a tensor. */
final class BatchView {
  private BatchView() {}

  static View of(Minibatch batch) {
    Table table =
        Table.of("Tensor", "Type", "Shape", "Size")
            .title(
                "Batch %s of epoch %s, on %s: %s, %s, %s"
                    .formatted(
                        batch.number(),
                        batch.epoch(),
                        batch.nodes().onGpu() ? "cuda" : "cpu",
                        Text.count(batch.seedCount(), "seed"),
                        Text.count(batch.nodeCount(), "node"),
                        Text.count(batch.edgeCount(), "edge")));
    batch.tensors().forEach((name, tensor) -> addRow(table, name, tensor));
    return batch.seedCount() == 0 ? table : View.stack(List.of(table, growth(batch)));
  }

  private static void addRow(Table table, String name, Tensor tensor) {
    table.row(name, tensor.dtype(), Arrays.toString(tensor.shape()), Sizes.bytes(tensor.bytes()));
  }

  private static BarChart growth(Minibatch batch) {
    BarChart chart =
        Chart.bars("What each hop adds", "", "Count").bar("New nodes", "Seeds", batch.nodeCount(0));
    for (int hop = 0; hop < batch.hops(); hop++) {
      chart.bar("New nodes", "Hop " + hop, batch.nodeCount(hop + 1) - batch.nodeCount(hop));
      if (batch.tensors().containsKey("indices_" + hop)) {
        chart.bar("Edges", "Hop " + hop, (double) batch.indices(hop).rows());
      }
    }
    return chart;
  }
}

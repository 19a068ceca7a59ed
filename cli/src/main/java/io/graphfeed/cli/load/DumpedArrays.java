package io.graphfeed.cli.load;

import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Tensor;
import io.graphfeed.loader.internal.views.BatchViews;
import io.graphfeed.loader.internal.views.ExtraView;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The arrays of one dumped batch: its tensors, and then the views that were asked for. */
final class DumpedArrays {
  private DumpedArrays() {}

  static Map<String, NpyContent> of(Minibatch batch, List<ExtraView> wanted) {
    Map<String, Tensor> tensors = batch.tensors();
    BatchViews views =
        new BatchViews(
            wanted, tensors.keySet(), batch.nodeTypeNames(), batch.edgeTypeNames(), batch.hops());
    ByteBuffer chunk = ByteBuffer.allocateDirect(1 << 16);
    Map<String, NpyContent> all = new LinkedHashMap<>();
    tensors.forEach((name, tensor) -> all.put(name, NpyContent.of(tensor, chunk)));
    views.destinations.forEach(
        (name, view) -> all.put(name, NpyContent.of(view.apply(batch), chunk)));
    views.originalIds.forEach((name, view) -> all.put(name, NpyContent.of(view.apply(batch))));
    return all;
  }
}

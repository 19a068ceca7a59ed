package io.graphfeed.notebooks;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import io.github.spencerpark.jupyter.kernel.display.Renderer;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.Minibatch;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;

/** Teaches Jupyter's Java kernel to show datasets, batches, statistics, DataFrames and views. */
public final class Displays {
  private final Renderer renderer;
  private final Consumer<DisplayData> publisher;

  private Displays(Renderer renderer, Consumer<DisplayData> publisher) {
    this.renderer = renderer;
    this.publisher = publisher;
  }

  /** A cell has one result, so {@code publisher} gets the outputs that come before it. */
  public static void install(Renderer renderer, Consumer<DisplayData> publisher) {
    // The kernel runs every function of a type, so a cell run twice would double the outputs.
    if (renderer.render(View.note("")).hasDataForType(Table.HTML)) {
      return;
    }
    Displays displays = new Displays(renderer, publisher);
    displays.register(View.class, view -> view);
    displays.register(GraphDataset.class, DatasetView::of);
    displays.register(Minibatch.class, BatchView::of);
    displays.register(LoaderStats.class, StatsView::of);
    displays.register(Dataset.class, frame -> Table.head(frame, FrameHead.DEFAULT_ROWS));
  }

  private <T> void register(Class<T> type, Function<T, View> viewOf) {
    renderer
        .createRegistration(type)
        .register(
            (value, context) -> {
              List<DisplayData> outputs = viewOf.apply(value).outputs();
              outputs.subList(0, outputs.size() - 1).forEach(publisher);
              context.getOutputContainer().assign(outputs.get(outputs.size() - 1));
            });
  }
}

package io.graphfeed.notebooks;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.cli.html.DegreeHistogram;
import io.graphfeed.cli.html.Degrees;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.Minibatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Pictures of a dataset or a batch. */
public final class Plots {
  static final int MAX_DEGREE_CHARTS = 6;

  private static final int DEFAULT_SEEDS = 2;

  private Plots() {}

  /** The node types, and the edge types between them. */
  public static View schema(GraphDataset data) {
    return SchemaDiagram.of(data);
  }

  /** Out- and in-degrees of the largest edge types. They are exact, so this reads every edge. */
  public static View degrees(GraphDataset data) {
    List<View> views = new ArrayList<>();
    Degrees.of(data).charted().stream()
        .limit(MAX_DEGREE_CHARTS)
        .forEach(type -> views.add(degreeChart(type)));
    int types = data.edgeTypes().size();
    if (views.size() < types) {
      views.add(View.note("The largest " + Text.part(views.size(), types, "edge type") + "."));
    }
    return View.stack(views);
  }

  static BarChart degreeChart(Degrees.OfType type) {
    BarChart chart =
        Chart.bars("Degrees of " + type.name(), "Degree", "Nodes, log scale").logarithmic();
    String sources = type.ends().sources().type();
    String destinations = type.ends().destinations().type();
    if (sources.equals(destinations)
        && Arrays.equals(type.out().bins(), type.in().bins())
        && type.out().max() == type.in().max()) {
      addBins(chart, "Out- and in-degree alike", sources, type.in());
    } else {
      addBins(chart, "Out-degree", sources, type.out());
      addBins(chart, "In-degree", destinations, type.in());
    }
    return chart;
  }

  private static void addBins(
      BarChart chart, String side, String nodeType, DegreeHistogram degrees) {
    long[] bins = degrees.bins();
    for (int bin = 0; bin < bins.length; bin++) {
      long low = bin == 0 ? 0 : 1L << (bin - 1);
      String range = bin < 2 ? "" + low : low + "–" + (2 * low - 1);
      chart.bar(side + " of " + nodeType, range, (double) bins[bin]);
    }
    chart.notes.add(
        "%s: mean %s, maximum %s."
            .formatted(side, Text.number(degrees.mean()), Text.number((double) degrees.max())));
  }

  /** What a batch of this dataset sampled around its first two seeds, by hop and original id. */
  public static View neighbourhood(GraphDataset data, Minibatch batch) {
    return neighbourhood(data, batch, DEFAULT_SEEDS);
  }

  public static View neighbourhood(GraphDataset data, Minibatch batch, int seeds) {
    require(seeds > 0, "a neighbourhood needs at least one seed, not %d", seeds);
    require(
        batch.nodeTypeNames().equals(List.copyOf(data.nodeTypes().keySet())),
        "the batch is not of the dataset '%s'",
        data.name());
    return Neighbourhood.of(data, batch, seeds);
  }
}

package io.graphfeed.notebooks;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.awt.geom.Ellipse2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;

/** A scatter chart with a colour for each class. */
public final class ScatterChart extends Chart {
  private final Map<String, List<double[]>> classes = new TreeMap<>();

  ScatterChart(String title, String xLabel, String yLabel) {
    super(title, xLabel, yLabel);
  }

  public ScatterChart point(Object label, double x, double y) {
    classes
        .computeIfAbsent(String.valueOf(label), name -> new ArrayList<>())
        .add(new double[] {x, y});
    return this;
  }

  public ScatterChart points(List<?> labels, double[] x, double[] y) {
    require(
        labels.size() == x.length && x.length == y.length,
        "there are %d labels, %d x and %d y values",
        labels.size(),
        x.length,
        y.length);
    for (int i = 0; i < x.length; i++) {
      point(labels.get(i), x[i], y[i]);
    }
    return this;
  }

  @Override
  int height() {
    return 460;
  }

  @Override
  Plot plot(List<String> omissions) {
    List<Map.Entry<String, List<double[]>>> all = new ArrayList<>(classes.entrySet());
    if (all.size() > MAX_SERIES) {
      all.sort(Comparator.comparingInt(entry -> -entry.getValue().size()));
      var smallest = all.subList(MAX_SERIES - 1, all.size());
      omissions.add("The " + Text.number(smallest.size()) + " smallest classes share a colour.");
      List<double[]> others = smallest.stream().flatMap(e -> e.getValue().stream()).toList();
      smallest.clear();
      all.add(Map.entry("others", others));
    }
    List<PointSeries> series = new ArrayList<>();
    XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer(false, true);
    renderer.setDrawOutlines(false);
    long count = 0;
    for (var entry : all) {
      List<double[]> points = entry.getValue();
      renderer.setSeriesShape(series.size(), new Ellipse2D.Double(-2.5, -2.5, 5, 5));
      series.add(new PointSeries(entry.getKey(), coordinate(points, 0), coordinate(points, 1)));
      count += points.size();
    }
    return PointSeries.plot(this, series, PointSeries.strideFor(count), renderer, omissions);
  }

  private static double[] coordinate(List<double[]> points, int axis) {
    return points.stream().mapToDouble(point -> point[axis]).toArray();
  }
}

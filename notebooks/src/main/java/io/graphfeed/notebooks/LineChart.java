package io.graphfeed.notebooks;

import java.awt.BasicStroke;
import java.awt.geom.Ellipse2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;

/** A chart with a line for each series. */
public final class LineChart extends Chart {
  private static final int MAX_MARKED_POINTS = 40;

  private final List<PointSeries> series = new ArrayList<>();

  LineChart(String title, String xLabel, String yLabel) {
    super(title, xLabel, yLabel);
  }

  public LineChart series(String name, double[] x, double[] y) {
    series.add(new PointSeries(name, x.clone(), y.clone()));
    return this;
  }

  /** At 1, 2, 3 and so on, as for epochs. */
  public LineChart series(String name, double... y) {
    return series(name, IntStream.rangeClosed(1, y.length).asDoubleStream().toArray(), y);
  }

  public LineChart series(String name, List<? extends Number> y) {
    return series(name, y.stream().mapToDouble(Number::doubleValue).toArray());
  }

  @Override
  Plot plot(List<String> omissions) {
    List<PointSeries> shown = series.stream().limit(MAX_SERIES).toList();
    omit(omissions, shown.size(), series.size(), "series");
    int longest = shown.stream().mapToInt(points -> points.x().length).max().orElse(0);
    XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer(true, false);
    for (int place = 0; place < shown.size(); place++) {
      renderer.setSeriesStroke(
          place, new BasicStroke(2, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
      renderer.setSeriesShape(place, new Ellipse2D.Double(-2.5, -2.5, 5, 5));
      renderer.setSeriesShapesVisible(place, shown.get(place).x().length <= MAX_MARKED_POINTS);
    }
    XYPlot plot =
        PointSeries.plot(this, shown, PointSeries.strideFor(longest), renderer, omissions);
    if (shown.stream()
        .flatMapToDouble(p -> Arrays.stream(p.x()))
        .allMatch(x -> x == Math.rint(x))) {
      plot.getDomainAxis().setStandardTickUnits(NumberAxis.createIntegerTickUnits(Locale.ROOT));
    }
    plot.getDomainAxis().setLowerMargin(0.02);
    plot.getDomainAxis().setUpperMargin(0.02);
    return plot;
  }
}

package io.graphfeed.notebooks;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.util.List;
import java.util.stream.IntStream;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.Range;
import org.jfree.data.xy.DefaultXYDataset;

/** A named series of a line or scatter chart. */
record PointSeries(String name, double[] x, double[] y) {
  static final int MAX_DRAWN = 5000;

  PointSeries {
    require(x.length == y.length, "'%s' has %d x and %d y values", name, x.length, y.length);
  }

  /** Says that {@code stride} thins the points, if it does. */
  static XYPlot plot(
      Chart chart,
      List<PointSeries> series,
      int stride,
      XYLineAndShapeRenderer renderer,
      List<String> omissions) {
    DefaultXYDataset data = new DefaultXYDataset();
    long notFinite = 0;
    for (int place = 0; place < series.size(); place++) {
      PointSeries points = series.get(place);
      data.addSeries(new ChartKey(place, points.name), points.drawn(stride));
      renderer.setSeriesPaint(place, Picture.color(place));
      notFinite += IntStream.range(0, points.x.length).filter(i -> !points.isFinite(i)).count();
    }
    if (stride > 1) {
      omissions.add("One point in " + Text.number(stride) + " is drawn.");
    }
    if (notFinite > 0) {
      omissions.add("Left out as NaN or infinite: " + Text.count(notFinite, "point") + ".");
    }
    XYPlot plot =
        new XYPlot(data, Chart.numberAxis(chart.xLabel), Chart.numberAxis(chart.yLabel), renderer);
    for (ValueAxis axis : List.of(plot.getDomainAxis(), plot.getRangeAxis())) {
      // JFreeChart gives equal values an axis so short that all its ticks read the same.
      Range values = plot.getDataRange(axis);
      if (values != null && values.getLength() == 0) {
        axis.setRangeAboutValue(
            values.getLowerBound(), Math.max(1, Math.abs(values.getLowerBound())));
      }
    }
    plot.setDomainGridlinePaint(Chart.GRID);
    plot.setDomainGridlineStroke(Chart.THIN);
    plot.setRangeGridlinePaint(Chart.GRID);
    plot.setRangeGridlineStroke(Chart.THIN);
    return plot;
  }

  static int strideFor(long points) {
    return (int) ((Math.max(1, points) - 1) / MAX_DRAWN + 1);
  }

  private boolean isFinite(int i) {
    return Double.isFinite(x[i]) && Double.isFinite(y[i]);
  }

  // NaN makes a gap in a line.
  private double[][] drawn(int stride) {
    int[] kept = IntStream.iterate(0, i -> i < x.length, i -> i + stride).toArray();
    return new double[][] {
      IntStream.of(kept).mapToDouble(i -> isFinite(i) ? x[i] : Double.NaN).toArray(),
      IntStream.of(kept).mapToDouble(i -> isFinite(i) ? y[i] : Double.NaN).toArray()
    };
  }
}

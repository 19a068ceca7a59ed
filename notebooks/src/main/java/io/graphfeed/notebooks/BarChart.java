package io.graphfeed.notebooks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.CategoryLabelPositions;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.data.category.CategoryDataset;
import org.jfree.data.category.DefaultCategoryDataset;

/** A bar chart with a group of bars for each category, and a colour for each series. */
public final class BarChart extends Chart {
  static final int MAX_CATEGORIES = 40;

  private static final int MAX_LEVEL_LABELS = 10;
  private static final int MAX_SLANTED_LABELS = 20;
  private static final int MAX_VALUE_LABELS = 14;
  // Below 1, so that a count of 1 has a bar.
  private static final double LOG_FLOOR = 0.5;

  private final Map<String, ChartKey> series = new LinkedHashMap<>();
  private final Map<String, ChartKey> categories = new LinkedHashMap<>();
  private final DefaultCategoryDataset values = new DefaultCategoryDataset();
  private boolean logarithmic;
  private double highest = 1;
  private long notFinite;

  BarChart(String title, String xLabel, String yLabel) {
    super(title, xLabel, yLabel);
  }

  public BarChart bar(String category, double value) {
    return bar(yLabel, category, value);
  }

  public BarChart bar(String seriesName, String category, double value) {
    ChartKey row = series.computeIfAbsent(seriesName, name -> new ChartKey(series.size(), name));
    ChartKey column =
        categories.computeIfAbsent(category, name -> new ChartKey(categories.size(), name));
    if (row.place() < MAX_SERIES && column.place() < MAX_CATEGORIES) {
      boolean finite = Double.isFinite(value);
      boolean drawn = finite && (value > 0 || !logarithmic);
      values.setValue(drawn ? Double.valueOf(value) : null, row, column);
      highest = finite ? Math.max(highest, value) : highest;
      notFinite += finite ? 0 : 1;
    }
    return this;
  }

  /** For the counts that are added after it. */
  BarChart logarithmic() {
    logarithmic = true;
    return this;
  }

  @Override
  int height() {
    return categories.size() > MAX_LEVEL_LABELS ? 360 : 300;
  }

  @Override
  Plot plot(List<String> omissions) {
    omit(omissions, MAX_SERIES, series.size(), "series");
    omit(omissions, MAX_CATEGORIES, categories.size(), "categories");
    if (notFinite > 0) {
      omissions.add("Left out as NaN or infinite: " + Text.count(notFinite, "bar") + ".");
    }
    CategoryPlot plot = new CategoryPlot(values, categoryAxis(), valueAxis(), renderer());
    plot.setRangeGridlinesVisible(!showsValues());
    plot.setRangeGridlinePaint(GRID);
    plot.setRangeGridlineStroke(THIN);
    return plot;
  }

  // Long numbers need wider bars.
  private boolean showsValues() {
    int room = highest < 1e5 ? MAX_VALUE_LABELS : MAX_VALUE_LABELS / 2;
    return values.getRowCount() * values.getColumnCount() <= room;
  }

  private CategoryAxis categoryAxis() {
    CategoryAxis axis = styled(new CategoryAxis(xLabel));
    // A few bars stay together in the middle.
    double margin = Math.max(0.02, 0.5 - 0.1 * values.getRowCount() * values.getColumnCount());
    axis.setLowerMargin(margin);
    axis.setUpperMargin(margin);
    if (categories.size() > MAX_LEVEL_LABELS) {
      axis.setCategoryLabelPositions(
          categories.size() > MAX_SLANTED_LABELS
              ? CategoryLabelPositions.UP_90
              : CategoryLabelPositions.UP_45);
    } else {
      axis.setMaximumCategoryLabelLines(3);
      axis.setMaximumCategoryLabelWidthRatio(1.2f);
    }
    return axis;
  }

  private ValueAxis valueAxis() {
    if (logarithmic) {
      LogAxis axis = styled(new LogAxis(yLabel));
      axis.setRange(LOG_FLOOR, Math.pow(2 * highest, 1.1));
      axis.setTickUnit(new NumberTickUnit(1));
      axis.setMinorTickMarksVisible(false);
      axis.setNumberFormatOverride(format("#,##0"));
      return axis;
    }
    NumberAxis axis = numberAxis(yLabel);
    axis.setAutoRangeIncludesZero(true);
    axis.setLowerMargin(0.12);
    axis.setUpperMargin(0.12);
    return axis;
  }

  private BarRenderer renderer() {
    BarRenderer renderer = new BarRenderer();
    renderer.setBarPainter(new StandardBarPainter());
    renderer.setShadowVisible(false);
    renderer.setItemMargin(0.04);
    renderer.setBase(logarithmic ? LOG_FLOOR : 0);
    for (int row = 0; row < values.getRowCount(); row++) {
      renderer.setSeriesPaint(row, Picture.color(row));
    }
    renderer.setDefaultItemLabelsVisible(showsValues());
    renderer.setDefaultItemLabelFont(Picture.SMALL);
    renderer.setDefaultItemLabelGenerator(
        new StandardCategoryItemLabelGenerator() {
          @Override
          public String generateLabel(CategoryDataset data, int row, int column) {
            return Text.number(data.getValue(row, column).doubleValue());
          }
        });
    return renderer;
  }
}

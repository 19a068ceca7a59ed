package io.graphfeed.notebooks;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Rectangle;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.Axis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.RectangleInsets;

/** A line, bar or scatter chart. Below its title, it says what it left out to stay readable. */
public abstract sealed class Chart implements View permits LineChart, BarChart, ScatterChart {
  static final int MAX_SERIES = Picture.COLORS.size();
  static final int MAX_NAME_CHARS = 40;
  static final Color GRID = new Color(0xE3E3E3);
  static final BasicStroke THIN = new BasicStroke(1);

  private static final int MAX_TITLE_CHARS = 200;

  final String xLabel;
  final String yLabel;
  final List<String> notes = new ArrayList<>();
  private final String title;

  Chart(String title, String xLabel, String yLabel) {
    this.title = Text.brief(title, MAX_TITLE_CHARS);
    this.xLabel = Text.brief(xLabel, 2 * MAX_NAME_CHARS);
    this.yLabel = Text.brief(yLabel, MAX_NAME_CHARS);
  }

  public static LineChart lines(String title, String xLabel, String yLabel) {
    return new LineChart(title, xLabel, yLabel);
  }

  public static BarChart bars(String title, String xLabel, String yLabel) {
    return new BarChart(title, xLabel, yLabel);
  }

  public static ScatterChart scatter(String title, String xLabel, String yLabel) {
    return new ScatterChart(title, xLabel, yLabel);
  }

  /** Adds a sentence to {@code omissions} for each thing that it leaves out. */
  abstract Plot plot(List<String> omissions);

  int height() {
    return 340;
  }

  @Override
  public final List<DisplayData> outputs() {
    List<String> remarks = new ArrayList<>(notes);
    Plot plot = plot(remarks);
    plot.setOutlineVisible(false);
    plot.setBackgroundPaint(Color.WHITE);
    plot.setNoDataMessage("No data");
    boolean legend = plot.getLegendItems().getItemCount() > 1;
    JFreeChart chart = new JFreeChart(title, Picture.TITLE, plot, legend);
    chart.setBackgroundPaint(Color.WHITE);
    chart.setPadding(new RectangleInsets(8, 4, 4, 12));
    if (legend) {
      chart.getLegend().setItemFont(Picture.PLAIN);
      chart.getLegend().setItemLabelPadding(new RectangleInsets(2, 4, 2, 14));
    }
    String subtitle = String.join(" ", remarks);
    if (!subtitle.isEmpty()) {
      TextTitle text = new TextTitle(subtitle, Picture.SMALL);
      text.setPaint(Picture.FAINT_INK);
      chart.addSubtitle(text);
    }
    Rectangle area = new Rectangle(Picture.WIDTH, height());
    return List.of(
        Picture.paint(
            (title + "\n" + subtitle).strip(),
            area.width,
            area.height,
            canvas -> chart.draw(canvas, area)));
  }

  static <A extends Axis> A styled(A axis) {
    axis.setLabelFont(Picture.PLAIN);
    axis.setTickLabelFont(Picture.SMALL);
    axis.setTickLabelPaint(Picture.FAINT_INK);
    axis.setTickLabelInsets(new RectangleInsets(4, 6, 4, 6));
    return axis;
  }

  /** It fits the data, and does not reach for 0. */
  static NumberAxis numberAxis(String label) {
    NumberAxis axis = styled(new NumberAxis(label));
    axis.setNumberFormatOverride(format("#,##0.##########"));
    axis.setAutoRangeIncludesZero(false);
    return axis;
  }

  static DecimalFormat format(String pattern) {
    return new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT));
  }

  static void omit(List<String> omissions, int shown, long all, String what) {
    if (shown < all) {
      omissions.add("The first " + shown + " of " + Text.number((double) all) + " " + what + ".");
    }
  }
}

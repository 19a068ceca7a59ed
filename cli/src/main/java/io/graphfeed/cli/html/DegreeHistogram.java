package io.graphfeed.cli.html;

import io.graphfeed.dataset.internal.util.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A histogram of node degrees, with the bins 0, 1, 2 to 3, 4 to 7 and so on. */
public final class DegreeHistogram {
  private static final int WIDTH = 480;
  private static final int HEIGHT = 120;
  private static final int LEFT = 36;
  private static final int TOP = 14;
  private static final int MIN_SLOTS = 8;
  private static final int MAX_LABELS = 16;

  private final long nodes;
  private final long[] bins = new long[Long.SIZE];
  private long edges;
  private long max;

  /** Every node has degree 0 until it is added. */
  DegreeHistogram(long nodes) {
    this.nodes = nodes;
    bins[0] = nodes;
  }

  void add(long degree) {
    bins[0]--;
    bins[Sizes.bitsFor(degree)]++;
    edges += degree;
    max = Math.max(max, degree);
  }

  public long[] bins() {
    return Arrays.copyOf(bins, Sizes.bitsFor(max) + 1);
  }

  public long max() {
    return max;
  }

  public double mean() {
    return (double) edges / nodes;
  }

  Html figure(String title) {
    return Html.of(
        "<figure><figcaption><b>%s</b><br>mean %s · max %s · %s with none (%s)</figcaption>"
            + "<svg viewBox='0 0 480 156' role=img aria-label='%s'>%s</svg></figure>\n",
        title, mean(), max, bins[0], Html.percent(bins[0], nodes), title, marks());
  }

  private List<Html> marks() {
    long[] shown = bins();
    // The axis starts below 1, so that a single node has a bar.
    int decades = Long.toString(Arrays.stream(shown).max().orElse(0)).length();
    double unit = HEIGHT / (decades + 0.3);
    List<Html> marks = new ArrayList<>();
    for (int decade = 0; decade <= decades; decade += 1 + decades / 7) {
      int y = y(decade, unit);
      marks.add(
          Html.of(
              "<path class=grid d='M%s %sH%s'/><text x='%s' y='%s' class=end>%s</text>",
              LEFT, y, WIDTH, LEFT - 4, y + 3, brief(Math.pow(10, decade), 1000)));
    }
    int step = (WIDTH - LEFT) / Math.max(MIN_SLOTS, shown.length);
    for (int bin = 0; bin < shown.length; bin++) {
      long low = bin == 0 ? 0 : 1L << (bin - 1);
      int x = LEFT + bin * step;
      if (shown[bin] > 0) {
        int y = y(Math.log10((double) shown[bin]), unit);
        Html range = bin < 2 ? Html.of("%s", low) : Html.of("%s to %s", low, 2 * low - 1);
        marks.add(
            Html.of(
                "<rect class=%s x='%s' y='%s' width='%s' height='%s'>"
                    + "<title>degree %s: %s nodes</title></rect>",
                bin == 0 ? "none" : "some",
                x + 1,
                y,
                step - 2,
                TOP + HEIGHT - y,
                range,
                shown[bin]));
        if (shown.length <= MAX_LABELS) {
          marks.add(label(x + step / 2, y - 3, brief((double) shown[bin], 1000)));
        }
      }
      if (shown.length <= MAX_LABELS || bin % 2 == 0) {
        marks.add(
            label(
                x + step / 2, TOP + HEIGHT + 14, brief((double) low, 1024) + (bin < 2 ? "" : "+")));
      }
    }
    return marks;
  }

  private static int y(double decade, double unit) {
    return TOP + HEIGHT - (int) Math.round((decade + 0.3) * unit);
  }

  private static Html label(int x, int y, String text) {
    return Html.of("<text x='%s' y='%s'>%s</text>", x, y, text);
  }

  static String brief(double value, int base) {
    int power = 0;
    for (; value >= base; power++) {
      value /= base;
    }
    boolean tenths = value < 10 && value != Math.rint(value);
    return String.format(Locale.ROOT, tenths ? "%.1f%c" : "%.0f%c", value, " kMGTPE".charAt(power))
        .strip();
  }
}

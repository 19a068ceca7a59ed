package io.graphfeed.cli.html;

import static io.graphfeed.cli.html.LabelTimeline.PERIODS;

import io.graphfeed.dataset.Split;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Draws a task's seeds over time, and beside them its labels, in a colour for each split. */
record TimelineFigures(LabelTimeline timeline, @Nullable TimeUnit unit) {
  private static final int LEFT = 44;
  private static final int STEP = 9;
  private static final int TOP = 8;
  private static final int HEIGHT = 124;
  private static final Split[] SPLITS = Split.values();

  /** {@code measure} says what the timeline averages. */
  Html draw(String measure) {
    return Html.of("<div class=pair>%s%s</div>\n", seeds(), labels(measure));
  }

  private Html seeds() {
    long[] totals = new long[PERIODS];
    Arrays.setAll(totals, p -> Arrays.stream(timeline.seeds).mapToLong(split -> split[p]).sum());
    double most = rounded((double) Math.max(2, Arrays.stream(totals).max().orElse(0)));
    List<Html> marks = new ArrayList<>();
    for (int period = 0; period < PERIODS; period++) {
      long below = 0;
      for (Split split : SPLITS) {
        long count = timeline.seeds[split.ordinal()][period];
        if (count > 0) {
          int bottom = y(below / most);
          below += count;
          int top = Math.min(bottom - 1, y(below / most));
          marks.add(
              Html.of(
                  "<rect class=%s x=%s y=%s width=%s height=%s><title>%s from %s: %s seeds</title></rect>",
                  split,
                  LEFT + STEP * period,
                  top,
                  STEP - 1,
                  bottom - top,
                  split,
                  start(period),
                  count));
        }
      }
    }
    return figure("Seeds over time", 0, most, marks);
  }

  private Html labels(String measure) {
    DoubleSummaryStatistics range =
        IntStream.range(0, SPLITS.length * PERIODS)
            .mapToDouble(i -> timeline.mean(i / PERIODS, i % PERIODS))
            .filter(Double::isFinite)
            .summaryStatistics();
    if (range.getCount() == 0) {
      return Html.of("<div></div>");
    }
    double low = range.getMin() < 0 ? -rounded(-range.getMin()) : 0;
    double high = range.getMax() > 0 ? rounded(range.getMax()) : low < 0 ? 0 : 1;
    List<Html> marks = new ArrayList<>();
    for (Split split : SPLITS) {
      List<Html> points = new ArrayList<>();
      for (int period = 0; period < PERIODS; period++) {
        double mean = timeline.mean(split.ordinal(), period);
        if (Double.isFinite(mean)) {
          int x = LEFT + STEP * period + STEP / 2;
          int y = y((mean - low) / (high - low));
          points.add(Html.of("%s %s ", x, y));
          marks.add(
              Html.of(
                  "<circle class=%s cx=%s cy=%s r=2.2><title>%s from %s: %s</title></circle>",
                  split, x, y, split, start(period), mean));
        }
      }
      marks.add(Html.of("<polyline class=%s points='%s'/>", split, points));
    }
    return figure(measure + " over time", low, high, marks);
  }

  /** Rounds the end of an axis up, so that it and its half are plain numbers. */
  private static double rounded(double value) {
    double step = 2 * Math.pow(10, Math.floor(Math.log10(value / 2)));
    return Math.ceil(value / step) * step;
  }

  private static int y(double share) {
    return TOP + HEIGHT - (int) Math.round(HEIGHT * share);
  }

  private Html figure(String title, double low, double high, List<Html> marks) {
    List<Html> axes = new ArrayList<>();
    for (int line = 0; line <= 2; line++) {
      int y = y(line / 2.0);
      axes.add(
          Html.of(
              "<path class=grid d='M%s %sh%s'/><text x=%s y=%s class=end>%s</text>",
              LEFT, y, STEP * PERIODS, LEFT - 4, y + 3, tick(low + (high - low) * line / 2)));
    }
    for (int period = 0; period <= PERIODS; period += PERIODS / 3) {
      int x = LEFT + STEP * period;
      axes.add(
          Html.of(
              "<path class=grid d='M%s %sv4'/><text x=%s y=%s class='%s'>%s</text>",
              x,
              TOP + HEIGHT,
              x,
              TOP + HEIGHT + 14,
              period == 0 ? "start" : period == PERIODS ? "end" : "",
              start(period)));
    }
    List<Html> legend =
        Arrays.stream(SPLITS)
            .filter(split -> Arrays.stream(timeline.seeds[split.ordinal()]).sum() > 0)
            .map(split -> Html.of("<span class=%s>■</span> %s ", split, split))
            .toList();
    return Html.of(
        "<figure><figcaption><b>%s</b><br>%s</figcaption>"
            + "<svg viewBox='0 0 480 156' role=img aria-label='%s'>%s%s</svg></figure>\n",
        title, legend, title, axes, marks);
  }

  private static String tick(double value) {
    return value >= 100_000 ? DegreeHistogram.brief(value, 1000) : Html.real(value);
  }

  private String start(int period) {
    long time = timeline.startOf(period);
    if (unit == null) {
      return Long.toString(time);
    }
    String text = Instant.ofEpochMilli(unit.toMillis(time)).toString();
    double millis = (double) unit.toMillis(timeline.last) - unit.toMillis(timeline.first);
    int day = text.indexOf('T');
    boolean days = millis >= Duration.ofDays(PERIODS).toMillis();
    return text.substring(0, days ? day : day + "T00:00".length()).replace('T', ' ');
  }
}

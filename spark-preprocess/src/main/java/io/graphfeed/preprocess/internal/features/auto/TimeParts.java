package io.graphfeed.preprocess.internal.features.auto;

import java.util.List;

/** Places a time on the circles of the year, the week and the day, in UTC. */
final class TimeParts {
  static final double DAY = 86_400e6;
  static final List<String> OF_DATE = List.of("year", "week");
  static final List<String> OF_TIME = List.of("year", "week", "day");
  static final List<String> OF_CLOCK = List.of("day");

  private TimeParts() {}

  /** Puts a sine and a cosine for each cycle. Each starts with 1970, and a year is a mean one. */
  static void put(double micros, List<String> cycles, float[] out, int at) {
    for (String cycle : cycles) {
      double period = DAY * (cycle.equals("year") ? 365.2425 : cycle.equals("week") ? 7 : 1);
      double turns = micros / period;
      double angle = 2 * Math.PI * (turns - Math.floor(turns));
      out[at++] = (float) StrictMath.sin(angle);
      out[at++] = (float) StrictMath.cos(angle);
    }
  }
}

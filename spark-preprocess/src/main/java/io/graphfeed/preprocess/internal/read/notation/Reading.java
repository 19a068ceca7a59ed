package io.graphfeed.preprocess.internal.read.notation;

/** One way to take a text for a number. Of those that suit all of a column, the first is used. */
public enum Reading {
  /** A time in the table's {@code time_format}. Like all dates, it is read as microseconds. */
  TIME_FORMAT,
  BOOLEAN,
  NUMBER,
  /** 1,234.5 */
  GROUPED,
  /** 1.234,5 */
  DECIMAL_COMMA,
  /** A date that leaves no doubt which is the day. */
  DATE,
  DAY_FIRST,
  MONTH_FIRST,
  /** 06:30:00, in seconds. */
  TIME_OF_DAY,
  /** 1:26.572, in seconds. */
  DURATION;

  public static final int DATES = bits(TIME_FORMAT, DATE, DAY_FIRST, MONTH_FIRST);
  public static final int NUMBERS = bits(NUMBER, GROUPED, DECIMAL_COMMA);

  /** Sets of readings are masks of these bits. */
  public int bit() {
    return 1 << ordinal();
  }

  public boolean isIn(int mask) {
    return (mask & bit()) != 0;
  }

  private static int bits(Reading... readings) {
    int mask = 0;
    for (Reading reading : readings) {
      mask |= reading.bit();
    }
    return mask;
  }
}

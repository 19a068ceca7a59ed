package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.preprocess.internal.features.stats.MeanAndDeviation;
import io.graphfeed.preprocess.internal.read.notation.Reading;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Finds the readings that suit all of a column's cells, with the statistics that each would give.
 * So one pass both types the column and fits it.
 */
final class ScalarProfile implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Reading[] READINGS = Reading.values();

  final MeanAndDeviation moments = new MeanAndDeviation(READINGS.length);

  // These three are masks of readings: those that suit, show a time after its row's, and show a
  // time of day.
  int suiting;
  int later;
  int clocked;

  /** Whether a fitted cell is a word such as NA, or an infinity. */
  boolean gaps;

  /** Whether a value such as 1,234 depends on which mark is the decimal one. */
  boolean markMatters;

  boolean padded;
  boolean words;

  ScalarProfile(int possible) {
    suiting = possible;
  }

  /** {@code time} is the last microsecond of the row's own time. */
  void add(Cells cell, boolean fitted, long time) {
    padded |= cell.isPadded();
    suiting = cell.read(suiting);
    if (suitsBothMarks()) {
      markMatters |=
          Double.compare(cell.value(Reading.GROUPED), cell.value(Reading.DECIMAL_COMMA)) != 0;
    }
    for (int rest = suiting; rest != 0; rest &= rest - 1) {
      Reading reading = READINGS[Integer.numberOfTrailingZeros(rest)];
      double value = cell.value(reading);
      if (!Double.isFinite(value)) {
        gaps |= fitted;
        continue;
      }
      if (reading == Reading.BOOLEAN && !words) {
        words = cell.form() == Cells.Form.TEXT && Character.isLetter(cell.text().charAt(0));
      }
      if (reading.isIn(Reading.DATES)) {
        later |= value > (double) time ? reading.bit() : 0;
        clocked |= fitted && value % TimeParts.DAY != 0 ? reading.bit() : 0;
      }
      if (fitted) {
        moments.add(reading.ordinal(), value);
      }
    }
  }

  boolean suitsBothMarks() {
    return Reading.GROUPED.isIn(suiting) && Reading.DECIMAL_COMMA.isIn(suiting);
  }

  /** The mask of the readings of numbers, if its values allow only one decimal mark. */
  int showsMark() {
    return suitsBothMarks() || words ? 0 : suiting & Reading.NUMBERS;
  }

  void merge(ScalarProfile other) {
    moments.merge(other.moments);
    suiting &= other.suiting;
    later |= other.later;
    clocked |= other.clocked;
    gaps |= other.gaps;
    padded |= other.padded;
    markMatters |= other.markMatters;
    words |= other.words;
  }

  static @Nullable Reading first(int mask) {
    return mask == 0 ? null : READINGS[Integer.numberOfTrailingZeros(mask)];
  }
}

package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.preprocess.ColumnKind;
import io.graphfeed.preprocess.internal.features.category.CategoryFit;
import io.graphfeed.preprocess.internal.features.stats.MeanAndDeviation;
import io.graphfeed.preprocess.internal.read.notation.Notation;
import io.graphfeed.preprocess.internal.read.notation.Reading;
import io.graphfeed.preprocess.internal.read.notation.TextReadings;
import java.io.Serializable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one pass learns of a column. Its type follows from all rows, and its statistics and
 * categories from the fitted ones. It is the same for any order and partitioning.
 */
final class ColumnProfile implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Pattern HASH = Pattern.compile("(0x)?[\\p{XDigit}-]{16,}");

  final AutoColumn column;
  final ScalarProfile scalars;
  final VectorProfile vectors = new VectorProfile();
  final Tally names;
  final Tally elements;

  // What every cell so far could be.
  boolean arrays;
  boolean numericArrays;
  boolean hashes;

  /** The fitted cells that are there, and those that are not. */
  long present;

  long missing;
  boolean hasValues;

  /** The least text that is no number, and how many are and are not. They explain a choice. */
  @Nullable String notNumber;

  long numbers;
  long others;

  /** The statistics of the numbers, for a column in which a few cells are none. */
  final MeanAndDeviation amongOthers = new MeanAndDeviation(1);

  ColumnProfile(AutoColumn column, Notation notation, int mostNames) {
    this.column = column;
    scalars = new ScalarProfile(readingsFor(column, notation));
    int limit = column.kind() == null ? mostNames : CategoryFit.MAX_CATEGORIES;
    names = new Tally(limit);
    elements = new Tally(limit);
    arrays = column.isOpenTo(ColumnKind.LIST) || column.kind() == ColumnKind.VECTOR;
    numericArrays = column.isOpenTo(ColumnKind.VECTOR);
    hashes = column.kind() == null;
    if (!column.isOpenTo(ColumnKind.CATEGORY)) {
      names.giveUp();
    }
  }

  static int readingsFor(AutoColumn column, Notation notation) {
    int allowed = TextReadings.allowedBy(notation);
    if (column.kind() != null) {
      return allowed & Encoding.readingsOf(column.kind());
    }
    // Any number could count seconds.
    return TextReadings.countsSeconds(notation) ? allowed & ~Reading.TIME_FORMAT.bit() : allowed;
  }

  void add(Cells cell, boolean fitted, long time) {
    if (cell.isMissing()) {
      missing += fitted ? 1 : 0;
      return;
    }
    hasValues = true;
    present += fitted ? 1 : 0;
    scalars.add(cell, fitted, time);
    boolean text = cell.form() == Cells.Form.TEXT;
    arrays &= column.kind() != null || cell.isArray();
    if (arrays) {
      addArray(cell, fitted);
    }
    hashes = hashes && text && HASH.matcher(cell.text()).matches();
    if (fitted && !names.overflowed() && (text || cell.form() == Cells.Form.TEXTS)) {
      names.add(cell.text());
    }
    if (text && column.kind() == null) {
      noteNumber(cell, fitted);
    }
  }

  private void addArray(Cells cell, boolean fitted) {
    double[] values = numericArrays ? cell.numbers() : null;
    numericArrays = values != null;
    if (values != null) {
      vectors.add(values, fitted);
    }
    if (fitted && !elements.overflowed() && cell.form() != Cells.Form.NUMBERS) {
      cell.elements().forEach(elements::add);
    }
  }

  private void noteNumber(Cells cell, boolean fitted) {
    if (Reading.NUMBER.isIn(scalars.suiting) || cell.read(Reading.NUMBER.bit()) != 0) {
      numbers++;
      if (fitted && Double.isFinite(cell.value(Reading.NUMBER))) {
        amongOthers.add(0, cell.value(Reading.NUMBER));
      }
    } else {
      others++;
      noteOther(cell.length() <= Tally.LONGEST ? cell.text() : null);
    }
  }

  private void noteOther(@Nullable String text) {
    if (text != null && (notNumber == null || text.compareTo(notNumber) < 0)) {
      notNumber = text;
    }
  }

  void merge(ColumnProfile other) {
    scalars.merge(other.scalars);
    vectors.merge(other.vectors);
    names.merge(other.names);
    elements.merge(other.elements);
    arrays &= other.arrays;
    numericArrays &= other.numericArrays;
    hashes &= other.hashes;
    present += other.present;
    missing += other.missing;
    hasValues |= other.hasValues;
    numbers += other.numbers;
    others += other.others;
    amongOthers.merge(other.amongOthers);
    noteOther(other.notNumber);
  }
}

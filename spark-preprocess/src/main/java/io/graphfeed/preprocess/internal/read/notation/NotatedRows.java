package io.graphfeed.preprocess.internal.read.notation;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.TextSink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a reader's rows to apply a table's null markers, separators and date formats. A field that
 * {@link FieldSplitter} has split is several parts to the reader.
 */
final class NotatedRows implements Rows {
  private final Rows rows;
  private final int[] firstParts;
  // These three have an entry for each part.
  private final NullMarkers[] markers;
  private final NotatedNumbers[] numbers;
  private final NotatedTimes[] times;
  private final MarkedTexts texts = new MarkedTexts();

  /** {@code known} and {@code found} have an entry for each field. */
  NotatedRows(
      Rows rows,
      List<List<Field>> fields,
      Notation notation,
      List<NotationClues> known,
      List<NotationClues> found) {
    this.rows = rows;
    int count = fields.stream().mapToInt(List::size).sum();
    firstParts = new int[fields.size() + 1];
    markers = new NullMarkers[count];
    numbers = new NotatedNumbers[count];
    times = new NotatedTimes[count];
    int at = 0;
    for (int f = 0; f < fields.size(); f++) {
      for (Field part : fields.get(f)) {
        switch (part.role()) {
          case NUMBERS ->
              numbers[at] =
                  new NotatedNumbers(rows, at, part, notation, known.get(f), found.get(f));
          case TIME ->
              times[at] = new NotatedTimes(rows, at, part, notation, known.get(f), found.get(f));
          default -> markers[at] = new NullMarkers(notation, part);
        }
        at++;
      }
      firstParts[f + 1] = at;
    }
  }

  @Override
  public boolean next() {
    return rows.next();
  }

  @Override
  public boolean id(int field, Id out) {
    int part = firstParts[field];
    return rows.id(part, out) && !markers[part].matches(out);
  }

  @Override
  public void numbers(int field, NumberSink out) {
    for (int part = firstParts[field]; part < firstParts[field + 1]; part++) {
      numbers[part].read(out);
    }
  }

  @Override
  public void texts(int field, TextSink out) {
    texts.out = out;
    for (texts.part = firstParts[field]; texts.part < firstParts[field + 1]; texts.part++) {
      rows.texts(texts.part, texts);
    }
  }

  @Override
  public boolean time(int field, Moment out) {
    return times[firstParts[field]].read(out);
  }

  @Override
  public String file() {
    return rows.file();
  }

  @Override
  public BadInputException error(int field, String problem) {
    return rows.error(firstParts[field], problem);
  }

  @Override
  public void reject(BadInputException problem) {
    rows.reject(problem);
  }

  private final class MarkedTexts implements TextSink {
    private TextSink out = this;
    private int part;

    @Override
    public @Nullable String accept(byte[] utf8, int start, int end) {
      return markers[part].matches(utf8, start, end)
          ? out.acceptMissing()
          : out.accept(utf8, start, end);
    }

    @Override
    public @Nullable String acceptMissing() {
      return out.acceptMissing();
    }
  }
}

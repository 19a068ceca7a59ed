package io.graphfeed.preprocess.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes down what a cursor gives. {@code ?} is a missing value and {@code ??} a missing array. */
public final class Spellings implements NumberSink, TextSink {
  private final StringJoiner row = new StringJoiner("/");

  /** A missing id is a fault, as it is in a job. */
  public static List<String> ofRows(Rows rows, List<Field> fields) {
    List<String> result = new ArrayList<>();
    while (rows.next()) {
      try {
        Spellings values = new Spellings();
        for (int field = 0; field < fields.size(); field++) {
          values.read(rows, field, fields.get(field).role());
        }
        result.add(values.row.toString());
      } catch (BadInputException e) {
        rows.reject(e);
      }
    }
    return result;
  }

  private void read(Rows rows, int field, Field.Role role) {
    Id id = new Id();
    Moment time = new Moment();
    switch (role) {
      case NUMBERS -> rows.numbers(field, this);
      case TEXTS -> rows.texts(field, this);
      case TIME -> add(rows.time(field, time) ? time.value + (time.calendar ? "us" : "") : "?");
      case REFERENCE, LABEL -> add(rows.id(field, id) ? id : "?");
      case ID -> {
        if (!rows.id(field, id)) {
          throw rows.error(field, "the id is missing");
        }
        add(id);
      }
    }
  }

  private @Nullable String add(Object value) {
    row.add(value.toString());
    return null;
  }

  @Override
  public @Nullable String acceptInteger(long value) {
    return add(value);
  }

  @Override
  public @Nullable String acceptReal(double value) {
    return add(value);
  }

  @Override
  public boolean acceptFloats(float[] values, int count) {
    add(Arrays.toString(Arrays.copyOf(values, count)));
    return true;
  }

  @Override
  public @Nullable String accept(byte[] utf8, int start, int end) {
    return add(new String(utf8, start, end - start, UTF_8));
  }

  @Override
  public @Nullable String acceptMissing() {
    return add("?");
  }

  @Override
  public @Nullable String acceptMissingArray() {
    return add("??");
  }
}

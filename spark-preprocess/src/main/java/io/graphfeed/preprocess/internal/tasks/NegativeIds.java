package io.graphfeed.preprocess.internal.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.RowCursor;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.TextSink;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a row's negatives: an array of ids, or a text that lists them. */
final class NegativeIds implements TextSink {
  private static final Pattern GAPS = Pattern.compile("[\\s,]+");
  private static final Pattern QUOTED = Pattern.compile("'(.*)'|\"(.*)\"");

  private final List<String> texts = new ArrayList<>();

  private NegativeIds() {}

  /** With no separator, a text is split at spaces and commas, and may stand in brackets. */
  static List<Id> read(Rows rows, int field, @Nullable String separator) {
    NegativeIds sink = new NegativeIds();
    rows.texts(field, sink);
    Stream<String> ids = sink.texts.stream();
    if (separator != null) {
      ids = ids.flatMap(text -> Stream.of(text.split(Pattern.quote(separator), -1)));
    } else if (sink.texts.size() == 1) {
      String text = sink.texts.get(0);
      ids =
          text.startsWith("[") && text.endsWith("]")
              ? GAPS.splitAsStream(text.substring(1, text.length() - 1))
                  .map(id -> QUOTED.matcher(id).replaceFirst("$1$2"))
              : GAPS.splitAsStream(text);
    }
    List<String> all = ids.filter(id -> !id.isEmpty()).toList();
    if (all.stream().anyMatch(id -> id.getBytes(UTF_8).length > Id.MAX_BYTES)) {
      throw rows.error(field, "a negative " + RowCursor.TOO_LONG);
    }
    return all.stream().map(Id::of).toList();
  }

  @Override
  public @Nullable String accept(byte[] utf8, int start, int end) {
    texts.add(new String(utf8, start, end - start, UTF_8));
    return null;
  }

  @Override
  public @Nullable String acceptMissing() {
    return null;
  }
}

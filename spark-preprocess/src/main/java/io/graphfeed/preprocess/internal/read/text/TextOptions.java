package io.graphfeed.preprocess.internal.read.text;

import io.graphfeed.preprocess.Quotes;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What the user said about a text table. Null leaves it to each file's first lines. */
public record TextOptions(
    @Nullable Boolean header,
    @Nullable Character delimiter,
    String encoding,
    @Nullable String nullMarker,
    @Nullable Boolean comments,
    @Nullable Boolean decimalComma,
    @Nullable Boolean floatIds,
    @Nullable Quotes quotes,
    @Nullable Boolean totals)
    implements Serializable {

  public static final TextOptions DEFAULTS =
      new TextOptions(null, null, "UTF-8", null, null, null, null, null, null);

  public TextOptions with(@Nullable Boolean header, @Nullable Character delimiter) {
    return new TextOptions(
        header, delimiter, encoding, nullMarker, comments, decimalComma, floatIds, quotes, totals);
  }

  boolean isUtf8() {
    return encoding.equals(DEFAULTS.encoding);
  }
}

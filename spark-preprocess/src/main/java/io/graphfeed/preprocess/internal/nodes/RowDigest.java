package io.graphfeed.preprocess.internal.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.attributes.RowFlags;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Base64;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Makes an id for a row that has no key, from all that the job reads of it. Rows that share one can
 * therefore change places without changing the dataset.
 */
final class RowDigest {
  // 90 bits, and the longest text that an IdList holds in place.
  private static final int ID_BYTES = 15;

  private final MessageDigest digest = DigestUtils.getSha256Digest();
  private final ByteBuffer word = ByteBuffer.allocate(Long.BYTES);

  void add(long value) {
    digest.update(word.putLong(0, value).array());
  }

  void add(byte[] bytes, int start, int length) {
    add(length);
    digest.update(bytes, start, length);
  }

  void add(Id id) {
    byte[] spelling = id.toText().getBytes(UTF_8);
    add(spelling, 0, spelling.length);
  }

  /** Adds a row's features, labels and the splits that its columns state. */
  void add(AttributeSpec spec, Attributes values, int row) {
    for (int c = 0; c < spec.columnCount(); c++) {
      ValueColumn column = values.columns().get(c);
      if (spec.codec(c) != null) {
        add(column.bytes(), column.start(row), column.length(row));
      }
    }
    for (int task = 0; task < spec.tasks().size(); task++) {
      if (spec.tasks().get(task).split() instanceof SplitRule.ByColumn) {
        add(RowFlags.withSplit(0, 0, RowFlags.split(values.flags().get(row), task)));
      }
    }
  }

  /** Points {@code out} at the row's id, and starts the next row. */
  void finish(Id out) {
    out.setSpelling(Base64.getUrlEncoder().encode(digest.digest()), 0, ID_BYTES);
  }
}

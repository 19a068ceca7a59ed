package io.graphfeed.preprocess.internal.base;

import io.graphfeed.dataset.internal.util.Hash;
import java.io.Serializable;
import java.util.zip.CRC32C;

/**
 * A fingerprint of the raw values that some rows have for one feature or task.
 *
 * @param fingerprint a sum over rows, so it does not depend on how they are divided
 * @param firstBlank the first row that has no value, or {@link #NO_BLANK}
 * @param blanked the rows that have no value, and had one in the array that is replaced
 */
public record ValueDigest(String subject, long fingerprint, long firstBlank, long blanked)
    implements Serializable {
  static final long NO_BLANK = Long.MAX_VALUE;

  // Manifests hold sums of it, so it must not change.
  static long hash(long place, byte[] value) {
    CRC32C crc = new CRC32C();
    crc.update(value);
    return Hash.at(place, crc.getValue());
  }

  ValueDigest plus(ValueDigest other) {
    return new ValueDigest(
        subject,
        fingerprint + other.fingerprint,
        Math.min(firstBlank, other.firstBlank),
        blanked + other.blanked);
  }
}

package io.graphfeed.preprocess.internal.topology;

import io.graphfeed.dataset.internal.util.Hash;
import java.io.Serializable;
import java.util.TreeSet;
import java.util.stream.LongStream;

/**
 * A bottom-k sketch: the distinct pairs of nodes with the least hashes. It is a uniform sample that
 * does not depend on the order or the division of the rows.
 */
final class PairSample implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int SIZE = 4096;

  // The two low bits of a key say which way its pair runs.
  private static final long UP = 1;
  private static final long DOWN = 2;

  private final TreeSet<Long> keys = new TreeSet<>();
  private long limit = Long.MAX_VALUE;

  static long key(long source, long destination) {
    long hash = Hash.at(Hash.at(0, Math.min(source, destination)), Math.max(source, destination));
    return (hash << 2) | (source < destination ? UP : 0) | (source > destination ? DOWN : 0);
  }

  /** The key of the pair with its ends exchanged. */
  static long turned(long key) {
    return (key & (UP | DOWN)) == 0 ? key : key ^ (UP | DOWN);
  }

  void add(long key) {
    if (key < limit && keys.add(key) && keys.size() > SIZE) {
      limit = keys.last();
      keys.remove(limit);
    }
  }

  PairSample merge(PairSample other) {
    other.keys.forEach(this::add);
    return this;
  }

  LongStream keys() {
    return keys.stream().mapToLong(Long::longValue);
  }
}

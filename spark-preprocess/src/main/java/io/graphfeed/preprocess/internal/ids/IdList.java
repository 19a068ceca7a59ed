package io.graphfeed.preprocess.internal.ids;

import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.preprocess.internal.blocks.IndexSort;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A list of ids packed into two words each, with no object for each. A number or a text of up to 15
 * bytes fits whole, so that most comparisons and look-ups touch one cache line. The head holds a
 * number or the first eight bytes; the tail holds the rest, or where it is, and ends in a tag.
 */
public final class IdList implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int SHORT_BYTES = 15;
  // Any other tag is the length of a short text.
  private static final int NUMBER = 0xFF;
  private static final int LONG_TEXT = 0xFE;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  // Big-endian words compare as their bytes do.
  private static final VarHandle SPELLING =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private byte[] words;
  private byte[] text = new byte[0];
  private int size;
  private int textBytes;

  public IdList() {
    this(0);
  }

  private IdList(int capacity) {
    words = new byte[capacity << 4];
  }

  /** A list whose entries are all vacant. */
  public static IdList vacant(int size) {
    IdList list = new IdList(size);
    list.size = size;
    return list;
  }

  /** Such an entry reads as an empty text, which no id is. */
  public boolean isVacant(int index) {
    return tail(index) == 0;
  }

  public int size() {
    return size;
  }

  /** The bytes of the ids that are too long to fit their two words. */
  public int textBytes() {
    return textBytes;
  }

  public void add(Id id) {
    int at = extend();
    if (id.isNumber()) {
      setWords(at, id.number ^ Long.MIN_VALUE, NUMBER);
    } else if (id.length > SHORT_BYTES) {
      setLong(at, id.bytes, id.offset, id.length);
    } else {
      long tail = id.length > 8 ? word(id.bytes, id.offset + 8, id.length - 8) : 0;
      setWords(at, word(id.bytes, id.offset, Math.min(8, id.length)), tail | id.length);
    }
  }

  public void add(IdList from, int index) {
    set(extend(), from, index);
  }

  public void set(int at, IdList from, int index) {
    long tail = from.tail(index);
    if (tag(tail) == LONG_TEXT) {
      setLong(at, from.text, offset(tail), length(tail));
    } else {
      setWords(at, from.head(index), tail);
    }
  }

  /** Up to eight bytes, padded with zeros. */
  private static long word(byte[] bytes, int start, int count) {
    if (count > 0 && start + Long.BYTES <= bytes.length) {
      return (long) SPELLING.get(bytes, start) & (-1L << (64 - 8 * count));
    }
    long word = 0;
    for (int i = 0; i < count; i++) {
      word |= (bytes[start + i] & 0xFFL) << (56 - 8 * i);
    }
    return word;
  }

  private void setLong(int at, byte[] bytes, int start, int length) {
    if (textBytes + length > text.length) {
      text = Arrays.copyOf(text, Math.addExact(textBytes + length, textBytes / 2));
    }
    System.arraycopy(bytes, start, text, textBytes, length);
    setWords(
        at, word(bytes, start, 8), ((long) textBytes << 32) | ((long) length << 8) | LONG_TEXT);
    textBytes += length;
  }

  private int extend() {
    if (size << 4 == words.length) {
      words = Arrays.copyOf(words, Math.max(256, Math.multiplyExact(words.length, 2)));
    }
    return size++;
  }

  private void setWords(int at, long head, long tail) {
    WORDS.set(words, at << 4, head);
    WORDS.set(words, (at << 4) + 8, tail);
  }

  private long head(int index) {
    return (long) WORDS.get(words, index << 4);
  }

  private long tail(int index) {
    return (long) WORDS.get(words, (index << 4) + 8);
  }

  private static int tag(long tail) {
    return (int) tail & 0xFF;
  }

  private static int offset(long tail) {
    return (int) (tail >>> 32);
  }

  private static int length(long tail) {
    return (int) tail >>> 8;
  }

  /** Points {@code view} at an entry, and returns it. */
  public Id get(int index, Id view) {
    long tail = tail(index);
    switch (tag(tail)) {
      case NUMBER -> view.setNumber(head(index) ^ Long.MIN_VALUE);
      case LONG_TEXT -> view.setText(text, offset(tail), length(tail));
      default -> {
        SPELLING.set(view.unpacked, 0, head(index));
        SPELLING.set(view.unpacked, 8, tail);
        view.setText(view.unpacked, 0, tag(tail));
      }
    }
    return view;
  }

  /** For tables in memory; unlike {@link Id#hash}, it may change between releases. */
  public int hash(int index) {
    long tail = tail(index);
    long hash = head(index);
    if (tag(tail) == LONG_TEXT) {
      int last = offset(tail) + length(tail) - Long.BYTES;
      for (int at = offset(tail) + Long.BYTES; at < last; at += Long.BYTES) {
        hash = Hash.at(hash, (long) WORDS.get(text, at));
      }
      tail = (long) WORDS.get(text, last);
    }
    return (int) Hash.at(hash, tail ^ (tail >>> 29));
  }

  public boolean isSame(int index, IdList other, int otherIndex) {
    long tail = tail(index);
    return tag(tail) == LONG_TEXT
        ? compare(index, other, otherIndex) == 0
        : tail == other.tail(otherIndex) && head(index) == other.head(otherIndex);
  }

  /** As {@link #isSame}, but 1 or 0, and for short ids with no branch to mispredict. */
  public int oneIfSame(int index, IdList other, int otherIndex) {
    long tail = tail(index);
    if (tag(tail) == LONG_TEXT) {
      return compare(index, other, otherIndex) == 0 ? 1 : 0;
    }
    long differing = (tail ^ other.tail(otherIndex)) | (head(index) ^ other.head(otherIndex));
    return (int) (~(differing | -differing) >>> 63);
  }

  /** As {@link Id#compare}. */
  int compare(int index, IdList other, int otherIndex) {
    long a = tail(index);
    long b = other.tail(otherIndex);
    if ((tag(a) == NUMBER) != (tag(b) == NUMBER)) {
      return tag(a) == NUMBER ? -1 : 1;
    }
    if (head(index) != other.head(otherIndex)) {
      return Long.compareUnsigned(head(index), other.head(otherIndex));
    }
    if (tag(a) == LONG_TEXT && tag(b) == LONG_TEXT) {
      return Arrays.compareUnsigned(
          text, offset(a), offset(a) + length(a), other.text, offset(b), offset(b) + length(b));
    }
    return Long.compareUnsigned(spelledTail(a), other.spelledTail(b));
  }

  // A long text as far as a short one goes, with a length that is greater than any short one's.
  private long spelledTail(long tail) {
    return tag(tail) == LONG_TEXT ? word(text, offset(tail) + 8, 7) | LONG_TEXT : tail;
  }

  /** Brings entries into the processor's cache, and returns a number of no meaning. */
  public long warm(int[] indexes, int count) {
    long sum = 0;
    for (int i = 0; i < count && size > 0; i++) {
      sum += head(indexes[i]) + tail(indexes[i]);
    }
    for (int i = 0; i < count && textBytes > 0; i++) {
      long tail = tail(indexes[i]);
      sum += tag(tail) == LONG_TEXT ? text[offset(tail)] : 0;
    }
    return sum;
  }

  public void clear() {
    size = 0;
    textBytes = 0;
  }

  /** A view per entry, for short lists. */
  public List<Id> toList() {
    return IntStream.range(0, size).mapToObj(i -> get(i, new Id())).toList();
  }

  public IdList select(int[] indexes) {
    IdList chosen = new IdList(indexes.length);
    for (int index : indexes) {
      chosen.add(this, index);
    }
    return chosen;
  }

  /** Puts the indexes in the order of their ids. */
  public int[] sorted(IntStream indexes) {
    int[] order = indexes.toArray();
    int indexBits = Sizes.bitsFor(size);
    long[] keys = leadingBits(order, indexBits);
    Arrays.sort(keys);
    Arrays.setAll(order, i -> (int) (keys[i] & ((1L << indexBits) - 1)));
    for (int from = 0, to = 1; from < keys.length; from = to++) {
      while (to < keys.length && keys[to] >>> indexBits == keys[from] >>> indexBits) {
        to++;
      }
      IndexSort.sort(order, from, to, (i, j) -> compare(i, this, j));
    }
    return order;
  }

  /** Each index under the first bits in which the ids differ, which settle most of their order. */
  private long[] leadingBits(int[] indexes, int indexBits) {
    long[] keys = new long[indexes.length];
    Arrays.setAll(keys, i -> coarseKey(indexes[i]));
    long least = Arrays.stream(keys).min().orElse(0);
    int bits = Sizes.bitsFor(Arrays.stream(keys).max().orElse(0) - least);
    int dropped = Math.max(0, bits + indexBits - (Long.SIZE - 1));
    Arrays.setAll(keys, i -> (keys[i] - least) >>> dropped << indexBits | indexes[i]);
    return keys;
  }

  /** For each of the other list's ids, how many of this sorted list's are at most it. */
  public int[] countAtMost(IdList other) {
    long[] keys = new long[Integer.highestOneBit(size + 1) * 2];
    Arrays.setAll(keys, i -> i < size ? coarseKey(i) : Long.MAX_VALUE);
    int[] counts = new int[other.size];
    for (int i = 0; i < counts.length; i++) {
      long key = other.coarseKey(i);
      int below = 0;
      // A binary search without a branch, which random ids would mispredict at every step.
      for (int step = keys.length / 2; step > 0; step /= 2) {
        below += step & allOnesIfLess(keys[below + step - 1], key);
      }
      counts[i] = keys[below] == key ? countAtMost(other, i, below) : below;
    }
    return counts;
  }

  /** For two values that are not negative. */
  private static int allOnesIfLess(long a, long b) {
    return (int) ((a - b) >> 63);
  }

  /** A key of 63 bits that sorts as the ids do, except that close ids may share it. */
  private long coarseKey(int index) {
    return (head(index) >>> 2) | (tag(tail(index)) == NUMBER ? 0 : 1L << 62);
  }

  private int countAtMost(IdList other, int index, int atLeast) {
    int low = atLeast;
    for (int high = size; low < high; ) {
      int middle = (low + high) >>> 1;
      if (compare(middle, other, index) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    words = words.length > size << 4 ? Arrays.copyOf(words, size << 4) : words;
    text = text.length > textBytes ? Arrays.copyOf(text, textBytes) : text;
    out.defaultWriteObject();
  }
}

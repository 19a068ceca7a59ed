package io.graphfeed.loader.internal.batch;

/**
 * A step that writes one of a batch's arrays into its consumer's memory, on the batch's device.
 *
 * @param items what the target gets: bytes, or else int64
 * @param itemBytes the size of an item in the source
 * @param columns the number of nodes that the source has offsets for
 */
public record ArrayCopy(
    Kind kind,
    long source,
    long target,
    long items,
    int itemBytes,
    long stride,
    long repeat,
    long columns) {
  /** In the order of {@code export.cu}. */
  public enum Kind {
    /** The bytes as they are. */
    BYTES,
    /** Every {@code stride}-th id, each {@code repeat} times. No id is negative. */
    IDS,
    /** The column of each edge of a CSC, from its int32 offsets. */
    DESTINATIONS
  }

  public static ArrayCopy ofBytes(long source, long bytes) {
    return new ArrayCopy(Kind.BYTES, source, 0, bytes, 1, 1, 1, 0);
  }

  public long targetBytes() {
    return kind == Kind.BYTES ? items : items * Long.BYTES;
  }

  /** Whether both copy bytes, and the other's source starts where this one's ends. */
  public boolean continuesWith(ArrayCopy other) {
    return kind == Kind.BYTES && other.kind == Kind.BYTES && source + items == other.source;
  }

  public ArrayCopy longerBy(long more) {
    return new ArrayCopy(kind, source, target, items + more, itemBytes, stride, repeat, columns);
  }

  public ArrayCopy to(long address) {
    return new ArrayCopy(kind, source, address, items, itemBytes, stride, repeat, columns);
  }
}

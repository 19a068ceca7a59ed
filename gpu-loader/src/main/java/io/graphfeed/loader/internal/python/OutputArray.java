package io.graphfeed.loader.internal.python;

import io.graphfeed.loader.Tensor;
import io.graphfeed.loader.internal.batch.ArrayCopy;
import java.util.ArrayList;
import java.util.List;

/** An array that Python wants from each batch, as pieces of its tensors joined end to end. */
record OutputArray(List<Piece> pieces) {
  /**
   * One of a batch's tensors, by its place among them, as an {@link ArrayCopy} changes it.
   *
   * @param first the first element to take ids from
   * @param offsets for destinations: the CSC offsets, of which {@code tensor} has the sources
   */
  record Piece(ArrayCopy.Kind kind, int tensor, int first, int stride, int repeat, int offsets) {
    ArrayCopy of(List<Tensor> batch) {
      Tensor source = batch.get(tensor);
      int size = source.dtype().bytes();
      return switch (kind) {
        case BYTES -> ArrayCopy.ofBytes(source.address(), source.bytes());
        case IDS -> {
          long start = source.address() + (long) first * size;
          long ids = source.length() / stride * repeat;
          yield new ArrayCopy(kind, start, 0, ids, size, stride, repeat, 0);
        }
        case DESTINATIONS -> {
          Tensor indptr = batch.get(offsets);
          yield new ArrayCopy(
              kind, indptr.address(), 0, source.rows(), size, 1, 1, indptr.rows() - 1);
        }
      };
    }
  }

  /** Whether it is more than one of the batch's tensors as it is. */
  boolean isConverted() {
    return pieces.size() > 1 || pieces.stream().anyMatch(one -> one.kind != ArrayCopy.Kind.BYTES);
  }

  /** The steps that make it, with no targets yet. None is empty, and adjacent bytes are one. */
  List<ArrayCopy> copies(List<Tensor> batch) {
    List<ArrayCopy> copies = new ArrayList<>();
    for (Piece piece : pieces) {
      ArrayCopy copy = piece.of(batch);
      int last = copies.size() - 1;
      if (last >= 0 && copies.get(last).continuesWith(copy)) {
        copies.set(last, copies.get(last).longerBy(copy.items()));
      } else if (copy.items() > 0) {
        copies.add(copy);
      }
    }
    return copies;
  }
}

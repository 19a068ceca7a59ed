package io.graphfeed.dataset.internal.write;

/** Consecutive edges of one type, in id order. Their ends are rows of their own node types. */
public interface EdgeSequence {
  /** The type's position among the declared edge types. */
  int type();

  long firstId();

  int size();

  long source(int i);

  long destination(int i);

  /** Asked only of a weighted topology. */
  default float weight(int i) {
    return 1;
  }

  /** Asked only of a timed topology. */
  default long time(int i) {
    return Long.MIN_VALUE;
  }

  /** Edges whose ends are in two arrays. */
  interface InArrays extends EdgeSequence {
    long[] sources();

    long[] destinations();

    @Override
    default int size() {
      return sources().length;
    }

    @Override
    default long source(int i) {
      return sources()[i];
    }

    @Override
    default long destination(int i) {
      return destinations()[i];
    }
  }

  /** Edges with neither weights nor times. */
  record Plain(int type, long firstId, long[] sources, long[] destinations) implements InArrays {}
}

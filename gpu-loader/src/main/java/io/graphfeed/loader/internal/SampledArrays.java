package io.graphfeed.loader.internal;

/** The counts and addresses of a sampled batch: all of it but its features. */
public interface SampledArrays {
  /** The nodes reached after this many hops. */
  int nodeCount(int hops);

  int edgeCount(int hop);

  long seeds();

  long seedPositions();

  long labels();

  long nodes();

  long indptr(int hop);

  long indices(int hop);
}

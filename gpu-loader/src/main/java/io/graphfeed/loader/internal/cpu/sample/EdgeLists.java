package io.graphfeed.loader.internal.cpu.sample;

/** Says where a batch's finished edge lists have the edges of each node and type. */
interface EdgeLists {
  /** Each segment's first edge in a list, as int32, and then the number of edges. */
  long offsets(HostBatch batch, int list);

  /** How many segments the batch's first nodes have. */
  int segmentsOf(int nodes);

  /** The position of a segment's node. */
  int position(int segment);

  int lane(int segment);
}

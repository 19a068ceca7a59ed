package io.graphfeed.loader;

/** What a {@link Scenario} can say. */
enum Word {
  /** Node types and edge types of the random graph. Default: {@code 1,1}. */
  TYPES,
  INT64,
  /** The random graph has neither weights nor times. */
  PLAIN,
  /** Its node types {@code a} and {@code c} have times. */
  NODE_TIMES,
  /** Its tasks are split by time, and its edges from time 10 on are held out. */
  HISTORY,
  /** Of the loader and of the random graph. */
  SEED,
  BATCH,
  ORDERED,
  /** A task's name, or {@code all} for every node. Default: the first task. */
  TASK,
  SPLIT,
  /** Index and count. */
  RANK,
  PAD,
  FANOUT,
  PER_TYPE,
  /** The fanouts of relation {@code r0}. */
  R0,
  /** The fanouts of relation {@code r2}. */
  R2,
  /** The number of random walks, and their length. */
  WALKS,
  /** {@link FirstEdgesSampling}. */
  FIRST_EDGES,
  LABOR,
  LAYER_DEPENDENCY,
  DEPENDENCY,
  NEW,
  DISJOINT,
  BIDIRECTIONAL,
  INDUCED,
  REPLACE,
  /** The dataset's weights or, with a value, that edge feature. */
  WEIGHT,
  MASK,
  TEMPORAL,
  RECENT,
  WINDOW,
  /** {@code true} or {@code false}. */
  EQUAL_TIMES,
  IGNORE_TIME,
  AS_OF,
  NEGATIVES,
  NEVER_TRUE,
  FIXED,
  /** {@code none}, {@code seeds} or {@code seeds_and_reverses}. */
  EXCLUDE,
  /** The relation that is the reverse of {@code r0}. */
  REVERSE,
  EDGE_IDS,
  FEATURES,
  EDGE_FEATURES
}

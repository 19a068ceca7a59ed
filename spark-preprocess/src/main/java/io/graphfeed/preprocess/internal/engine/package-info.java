/**
 * The two ways to number nodes and sort edges, which give the same arrays. Another implements
 * {@code Engine}.
 *
 * <p>The SQL engine uses only DataFrame operations that RAPIDS runs on a GPU, and none that depends
 * on ANSI mode or on a stable sort. Feature values pass through it as opaque bytes.
 */
package io.graphfeed.preprocess.internal.engine;

/**
 * The SQL strategy. Not public API.
 *
 * <p>It uses only DataFrame operations that the RAPIDS Accelerator runs on a GPU, and none whose
 * result depends on ANSI mode. That plugin's sort is not stable, so no step relies on the order of
 * rows that tie. Values are parsed and transformed on CPUs, and pass through here as opaque bytes.
 */
package io.graphfeed.preprocess.internal.sql;

/**
 * The nodes, edges and batches tables. To add a table, implement {@code TableContent} and name it
 * in {@code TableOptions}.
 */
package io.graphfeed.loader.spark.internal.table.content;

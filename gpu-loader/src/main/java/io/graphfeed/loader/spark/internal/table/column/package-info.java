/** What any table consists of: columns, partitions, and values in Spark's own layout. */
package io.graphfeed.loader.spark.internal.table.column;

/** {@code spark.read.format("graphfeed")}: the classes that Spark's data source API calls. */
package io.graphfeed.loader.spark.internal.table;

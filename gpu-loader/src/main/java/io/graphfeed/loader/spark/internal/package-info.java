/** What runs inside Spark's executors: their open datasets, loaders and metrics. */
package io.graphfeed.loader.spark.internal;

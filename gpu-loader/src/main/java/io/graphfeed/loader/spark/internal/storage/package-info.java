/** Opens datasets on HDFS, S3 and other Hadoop file systems with Spark's settings. */
package io.graphfeed.loader.spark.internal.storage;

/**
 * Datasets on HDFS, S3 and other Hadoop file systems. A reader copies each file to its host on
 * first use; a writer assembles files from fragments. Only this package uses Hadoop, which Spark
 * provides.
 */
package io.graphfeed.dataset.internal.remote;

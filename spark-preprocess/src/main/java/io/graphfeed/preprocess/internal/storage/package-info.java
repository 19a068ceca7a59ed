/** Datasets on any Hadoop file system. */
package io.graphfeed.preprocess.internal.storage;

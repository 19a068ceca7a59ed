/** Lists, opens and splits input files on any Hadoop file system. Not public API. */
package io.graphfeed.preprocess.internal.read.file;

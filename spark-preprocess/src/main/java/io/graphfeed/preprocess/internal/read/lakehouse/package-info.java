/** Makes a job read one version of a Delta, Iceberg, Hudi or sink table. Not public API. */
package io.graphfeed.preprocess.internal.read.lakehouse;

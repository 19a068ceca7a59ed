/** Reads a raw GraphBolt {@code OnDiskDataset}, whose ids are already rows. */
package io.graphfeed.preprocess.internal.graphbolt;

/** Opens in place a dataset that DGL GraphBolt preprocessed. Not public API. */
package io.graphfeed.dataset.internal.dgl;

/** The values that the builder and the sampler collect, before they meet a dataset. */
package io.graphfeed.loader.internal.settings;

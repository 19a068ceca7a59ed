/** Starts DJL's PyTorch engine offline, and calls what DJL's general API lacks. */
package io.graphfeed.djl.internal.engine;

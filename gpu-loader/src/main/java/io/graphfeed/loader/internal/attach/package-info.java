/** Node features in a user's own {@code .npy} files, such as a layer's output. */
package io.graphfeed.loader.internal.attach;

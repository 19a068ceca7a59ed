/** Random-walk neighbourhoods, as in PinSAGE. The kernels are in {@code walk.cu}. */
package io.graphfeed.loader.internal.sample.walk;

/** A loader's options checked against its dataset, and the arrays that they make it read. */
package io.graphfeed.loader.internal.plan;

/** Parses times, and checks that integer times are in the right unit. */
package io.graphfeed.dataset.internal.time;

/**
 * Memory outside the Java heap, addressed by {@code long}, and the system calls that fill it. Not
 * public API.
 */
package io.graphfeed.dataset.internal.memory;

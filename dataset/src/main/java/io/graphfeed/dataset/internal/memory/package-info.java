/** Memory outside the Java heap, addressed by {@code long}, and the system calls that fill it. */
package io.graphfeed.dataset.internal.memory;

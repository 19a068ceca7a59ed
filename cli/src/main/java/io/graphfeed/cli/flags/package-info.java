/** The flags that several commands share, and picocli's view of the loader's options. */
package io.graphfeed.cli.flags;

/**
 * The entry point of the {@code graphfeed} command line. Flags and JSON keys are API; classes are
 * not.
 *
 * <p>To add a command, write a picocli class in a package below and list it in {@code Main}. It
 * names no Spark type, so that commands which need no Spark run without it.
 */
package io.graphfeed.cli;

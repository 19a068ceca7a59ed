/** The page of {@code inspect --html}, and the statistics on it. */
package io.graphfeed.cli.page;

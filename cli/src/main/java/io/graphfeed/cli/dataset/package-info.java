/** {@code inspect}, {@code verify}, {@code runs} and {@code restore}: looking after a dataset. */
package io.graphfeed.cli.dataset;

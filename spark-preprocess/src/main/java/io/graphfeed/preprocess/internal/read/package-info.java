/**
 * What every input format has in common: a table as a {@code TableSource}, its rows as cursors, and
 * the parsing of values. Not public API.
 *
 * <p>A new file format is a package here with a {@code TableSource} and a {@code RowCursor}, a
 * constant of {@code FileFormat}, and its case in {@code TableSources} and {@code FormatDetector}.
 */
package io.graphfeed.preprocess.internal.read;

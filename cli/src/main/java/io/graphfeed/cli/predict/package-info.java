/** The {@code predict} command, which writes a checkpoint's predictions to Parquet or a table. */
package io.graphfeed.cli.predict;

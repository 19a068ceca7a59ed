/**
 * Reads a database's table or query as a DataFrame. Spark's own source would take a timestamp with
 * no zone in the JVM's, and refuses a whole table for one column of a type that it lacks.
 */
package io.graphfeed.preprocess.internal.read.jdbc;

/** Starts Spark for a command, and adds the optional jars that a command needs. */
package io.graphfeed.cli.spark;

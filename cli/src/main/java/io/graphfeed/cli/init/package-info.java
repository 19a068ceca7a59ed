/** The command {@code init}, which writes a first job file. */
package io.graphfeed.cli.init;

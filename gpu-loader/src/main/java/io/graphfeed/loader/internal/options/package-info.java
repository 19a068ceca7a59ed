/**
 * The loader's options as the command line, SQL and Python give them. Each is declared once, beside
 * its rules and the code that applies it. Not public API.
 */
package io.graphfeed.loader.internal.options;

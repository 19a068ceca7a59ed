/**
 * Delimited text, parsed straight from its bytes. Not public API.
 *
 * <p>Each file's {@code Layout} is worked out from its first lines, by the rules in {@code
 * docs/sources.md}.
 */
package io.graphfeed.preprocess.internal.text;

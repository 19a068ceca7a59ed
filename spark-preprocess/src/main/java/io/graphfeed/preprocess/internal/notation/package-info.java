/**
 * How values are written, whatever the format: null markers, dates, fractions of seconds and
 * thousands separators. Not public API.
 *
 * <p>Some spellings, such as 03/04/2024, have two readings. Tasks read them one way and report
 * {@link io.graphfeed.preprocess.internal.read.notation.NotationClues}. The driver decides from the
 * clues of all rows, and scans again if it has to, so the result does not depend on how rows fall
 * into tasks.
 */
package io.graphfeed.preprocess.internal.notation;

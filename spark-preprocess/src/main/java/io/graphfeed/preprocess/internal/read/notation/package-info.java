/**
 * Applies null markers, date formats and thousands separators, in any format. Not public API.
 *
 * <p>Some spellings, such as 03/04/2024, have two readings. Tasks read them one way and report
 * {@code NotationClues}. The driver decides from the clues of all rows, and scans again if it has
 * to, so the result does not depend on how rows fall into tasks.
 */
package io.graphfeed.preprocess.internal.read.notation;

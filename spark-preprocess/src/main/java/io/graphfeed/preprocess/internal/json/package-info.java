/** JSON Lines: an object on each line, whose keys are the columns. Not public API. */
package io.graphfeed.preprocess.internal.json;

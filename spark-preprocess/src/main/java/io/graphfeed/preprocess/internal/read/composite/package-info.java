/** Reads several columns as one id, or a date and a time of day as one time. */
package io.graphfeed.preprocess.internal.read.composite;

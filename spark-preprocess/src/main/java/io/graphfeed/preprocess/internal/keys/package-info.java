/**
 * Resolves what ties scanned node tables together: references, times taken through them, rows with
 * no key, and the cut.
 */
package io.graphfeed.preprocess.internal.keys;

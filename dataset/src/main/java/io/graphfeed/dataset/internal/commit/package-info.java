/**
 * Makes a finished run the current one in a single step, and deletes the runs that are not kept.
 */
package io.graphfeed.dataset.internal.commit;

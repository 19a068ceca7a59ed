/** Small helpers that every module uses, and that depend on nothing else of graphfeed's. */
package io.graphfeed.dataset.internal.util;

/** What every stage of a running job needs on the driver. */
package io.graphfeed.preprocess.internal.context;

/** The views of a batch that dumps and SQL tables compute only on request. */
package io.graphfeed.loader.internal.views;

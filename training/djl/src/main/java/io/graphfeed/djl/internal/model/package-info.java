/** GraphSAGE itself: its shape, its forward and backward passes, its losses and its optimizer. */
package io.graphfeed.djl.internal.model;

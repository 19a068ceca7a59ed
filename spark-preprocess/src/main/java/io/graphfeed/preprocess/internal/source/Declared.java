package io.graphfeed.preprocess.internal.source;

import java.io.Serializable;

/** The nodes that a file says it has, whether or not an edge names them. */
public record Declared(long firstId, long sources, long destinations) implements Serializable {}

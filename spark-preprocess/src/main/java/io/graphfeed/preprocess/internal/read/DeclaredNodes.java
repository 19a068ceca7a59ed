package io.graphfeed.preprocess.internal.read;

import java.io.Serializable;

/** The nodes that a file says it has, whether or not an edge names them. */
public record DeclaredNodes(long firstId, long sources, long destinations)
    implements Serializable {}

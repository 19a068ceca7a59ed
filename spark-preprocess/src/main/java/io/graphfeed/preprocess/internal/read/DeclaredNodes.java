package io.graphfeed.preprocess.internal.read;

import java.io.Serializable;

/** How many nodes, numbered from 1, a file says it has, whether or not an edge names them. */
public record DeclaredNodes(long sources, long destinations) implements Serializable {}

package io.graphfeed.preprocess.internal.attributes;

import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import java.util.Map;

/** What a table's rows carry, and the number of nodes or edges of each type that it has it for. */
public record TableAttributes(AttributeSpec spec, ValueShapes shapes, Map<String, Long> types) {}

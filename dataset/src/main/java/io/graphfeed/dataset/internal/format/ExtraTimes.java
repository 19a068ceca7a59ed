package io.graphfeed.dataset.internal.format;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The times of a dataset of DGL's that its manifest has no place for.
 *
 * @param ofNodes by type
 * @param ofEdges by type, in the order of DGL's input
 * @param inputEdges that input, if the graph stores no edge ids that lead back to it
 * @param unread why some times cannot be used, if that is so
 */
public record ExtraTimes(
    Map<String, ArrayRegion> ofNodes,
    Map<String, ArrayRegion> ofEdges,
    @Nullable InputEdges inputEdges,
    @Nullable String unread) {
  public static final ExtraTimes NONE = new ExtraTimes(Map.of(), Map.of(), null, null);
}

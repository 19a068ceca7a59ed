package io.graphfeed.dataset.internal.format;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The times of a dataset of DGL's, or of one in memory, that its manifest has no place for.
 *
 * @param ofNodes by type
 * @param ofEdges by type, in the order of the input
 * @param inputEdges that input, if the graph stores no edge ids that lead back to it
 * @param unread why some times cannot be used, if that is so
 */
public record ExtraTimes(
    Map<String, ? extends ArraySource> ofNodes,
    Map<String, ? extends ArraySource> ofEdges,
    @Nullable InputEdges inputEdges,
    @Nullable String unread) {
  public static final ExtraTimes NONE = new ExtraTimes(Map.of(), Map.of(), null, null);
}

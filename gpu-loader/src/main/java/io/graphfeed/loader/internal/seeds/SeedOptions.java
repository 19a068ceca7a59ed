package io.graphfeed.loader.internal.seeds;

import io.graphfeed.dataset.Split;
import io.graphfeed.loader.Exclusion;
import io.graphfeed.loader.Negatives;
import io.graphfeed.loader.internal.settings.CopyableOptions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a user asked of the seeds. Null leaves the choice to {@link SeedChoice}. */
public final class SeedOptions extends CopyableOptions<SeedOptions> {
  private static final long serialVersionUID = 1;

  public @Nullable String task;
  public @Nullable Split split;
  public boolean allNodes;

  /** The node type that {@link #allNodes} is limited to. */
  public @Nullable String allOf;

  public @Nullable Boolean shuffle;
  public int batchSize = 1024;

  /**
   * Whether the caller gives each batch's seeds. The listed ones are then only typical of them:
   * they name the types, span the times and warm the caches.
   */
  public boolean given;

  public @Nullable GivenTimes asOf;
  public @Nullable Negatives negatives;
  public @Nullable Exclusion exclusion;

  /** By edge type. Immutable, since copies share it. */
  public Map<String, String> reverseTypes = Map.of();
}

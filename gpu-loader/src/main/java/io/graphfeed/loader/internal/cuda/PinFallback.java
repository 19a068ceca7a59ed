package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.backend.BackendResources;
import io.graphfeed.loader.internal.cuda.driver.PinException;
import io.graphfeed.loader.internal.placement.PinRefusal;
import io.graphfeed.loader.internal.placement.TierOptions;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.FeatureGroup;

/** Opens the CUDA back end, and plans again without what the driver refuses to pin. */
public final class PinFallback {
  private PinFallback() {}

  /** As {@link CudaBackend#open}. A placement that the user stated has no fallback. */
  public static Backend open(BatchRecipe recipe, BackendResources resources, String reason) {
    TierOptions tiers = resources.tiers();
    while (true) {
      try {
        return resources.shared().orLetGo(() -> CudaBackend.open(recipe, resources, reason));
      } catch (PinException e) {
        StoredArray array = e.array;
        // Batches' buffers come later, so all else that opening pins is the RAM cache.
        boolean stated = array == null ? tiers.cpuCache != null : isStated(array, recipe, tiers);
        PinRefusal refused =
            array == null
                ? PinRefusal.ramCache(resources.gpu())
                : PinRefusal.array(resources.gpu(), array);
        if (stated || !refused.addTo(resources.shared())) {
          throw e;
        }
      }
    }
  }

  private static boolean isStated(StoredArray array, BatchRecipe recipe, TierOptions tiers) {
    for (FeatureGroup group : recipe.groups()) {
      int index = group.arrays().indexOf(array);
      if (index >= 0 && tiers.placementOf(group.names().get(index)) == Placement.PINNED) {
        return true;
      }
    }
    return tiers.graphOn == Placement.PINNED && recipe.graphArrays().contains(array);
  }
}

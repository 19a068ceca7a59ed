package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.DeviceAllocator;
import io.graphfeed.loader.internal.cuda.cache.ResidentArrays;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What all the fetches of one loader share.
 *
 * @param allocator a framework's memory for the features, or null to use the loader's own
 * @param retire frees outgrown buffers as soon as that is safe
 */
public record FetchContext(
    Gpu gpu,
    BatchRecipe recipe,
    PlacementPlan placement,
    ResidentArrays resident,
    FetchQueue queue,
    @Nullable DeviceAllocator allocator,
    Consumer<Scope> retire) {}

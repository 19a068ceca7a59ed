package io.graphfeed.djl.internal.ranks;

import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link RankGroup} gives one rank's worker.
 *
 * @param options the loader's options, with this rank's number
 * @param loader built from those options; the group closes it
 * @param loaderFactory builds more loaders on the same device; the worker closes those
 * @param executor Spark's id for the rank's executor, or null for a thread of this process
 */
public record RankContext(
    LoaderBuilder options,
    Loader loader,
    Function<LoaderBuilder, Loader> loaderFactory,
    @Nullable String executor) {}

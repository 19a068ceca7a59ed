package io.graphfeed.loader.internal.cpu;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.host.OpenFiles;
import org.jspecify.annotations.Nullable;

/** The mapped arrays that sampling reads. */
final class MappedSources {
  final MappedArray indptr;
  final MappedArray indices;
  final @Nullable MappedArray seeds;
  final @Nullable MappedArray labels;

  MappedSources(BatchRecipe recipe, OpenFiles files) {
    indptr = files.mapped(recipe.dataset().indptr());
    indices = files.mapped(recipe.dataset().indices());
    StoredArray storedSeeds = recipe.seeds();
    StoredArray storedLabels = recipe.labels();
    seeds = storedSeeds == null ? null : files.mapped(storedSeeds);
    labels = storedLabels == null ? null : files.mapped(storedLabels);
  }
}

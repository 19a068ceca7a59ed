package io.graphfeed.loader;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.loader.internal.FeatureGroup;
import io.graphfeed.loader.internal.Options;
import io.graphfeed.loader.internal.given.Attachment;
import io.graphfeed.loader.internal.recipe.BatchPlan;
import io.graphfeed.loader.internal.recipe.FeatureGroups;
import io.graphfeed.loader.internal.recipe.GraphTypes;
import io.graphfeed.loader.internal.recipe.SeedChoice;
import io.graphfeed.loader.internal.recipe.SeedOptions;
import io.graphfeed.loader.internal.recipe.SeedPlan;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that decide which batches a loader makes, and what they hold. */
final class BatchOptions extends Options<BatchOptions> {
  private static final long serialVersionUID = 1;

  SeedOptions seeds = new SeedOptions();
  @Nullable Seeds listed;
  @Nullable Sampler sampler;
  boolean edgeIds;
  @Nullable DType cast;
  // Immutable, since copies share them.
  List<String> features = List.of();
  List<String> edgeFeatures = List.of();
  List<Attachment> attachments = List.of();
  @Nullable Set<String> neededTensors;

  long seed;
  long maxBatches = Long.MAX_VALUE;
  int rank;
  int ranks = 1;
  @Nullable Remainder remainder;
  Remainder defaultRemainder = Remainder.EMPTY;

  @Override
  public BatchOptions copy() {
    BatchOptions copy = super.copy();
    copy.seeds = seeds.copy();
    return copy;
  }

  Sampler sampler() {
    if (sampler == null) {
      throw new InvalidOptionException("choose a sampler, such as Sampler.neighbor(10, 10)");
    }
    return sampler;
  }

  /** Listed seeds are written to temporary files, which close with {@code owner}. */
  BatchPlan plan(GraphDataset dataset, Scope owner) {
    boolean temporal = sampler().isTemporal();
    GraphTypes types = new GraphTypes(dataset);
    Map<String, StoredArray> attached = Attachment.open(dataset, attachments);
    List<FeatureGroup> groups =
        FeatureGroups.of(dataset, types, features, attached, edgeFeatures, temporal);
    SeedChoice choice =
        SeedChoice.of(dataset, seeds, listed == null ? null : listed.open(dataset, owner));
    SeedPlan items = new SeedPlan(types, choice, seeds, temporal);
    BatchPlan plan =
        new BatchPlan(dataset, types, items, sampler().options(), groups, edgeIds, cast);
    return neededTensors == null
        ? plan
        : plan.fetching(new NamedTensors(plan).featuresBehind(neededTensors));
  }

  Schedule schedule(BatchPlan plan) {
    return new Schedule(
        plan, seed, maxBatches, rank, ranks, requireNonNullElse(remainder, defaultRemainder));
  }
}

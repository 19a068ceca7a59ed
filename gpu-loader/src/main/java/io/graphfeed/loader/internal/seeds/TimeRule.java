package io.graphfeed.loader.internal.seeds;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static io.graphfeed.dataset.InvalidOptionException.requireOrAdvise;
import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.internal.graph.NodeTimes;
import io.graphfeed.loader.internal.settings.SamplerOptions;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which edges and nodes are in a seed's past, with the defaults filled in.
 *
 * @param temporal whether sampling is limited to that past
 * @param seesEqualTimes whether the past includes the seed's own time
 * @param window how far it reaches back, or 0 for no limit
 * @param asOf the time of all seeds, or null if each has its own
 */
public record TimeRule(boolean temporal, boolean seesEqualTimes, long window, @Nullable Long asOf) {
  /** Sampling that ignores time. */
  public static final TimeRule NONE = new TimeRule(false, false, 0, null);

  public static TimeRule of(
      GraphDataset dataset, SamplerOptions sampler, SeedOptions seeds, SeedChoice choice) {
    boolean givenTimes = seeds.asOf != null || choice.hasListedTimes();
    require(
        !sampler.ignoresTime || !givenTimes,
        "the seeds were given a time, which conflicts with a sampler that ignores time");
    boolean byDefault = choice.task() != null && choice.task().hasTimes();
    if (sampler.ignoresTime || !(sampler.temporal || givenTimes || byDefault)) {
      return NONE;
    }
    checkHasTimes(dataset, sampler.temporal || givenTimes);
    requireOrAdvise(
        seeds.asOf != null || choice.hasTimes(),
        "temporal sampling needs a time for each seed, and these have none; use a task that"
            + " has times, or give one time for all, before any seed's label was known, with",
        "asOf",
        "as-of");
    return new TimeRule(
        true,
        requireNonNullElse(sampler.seesEqualTimes, !choice.onEdges()),
        sampler.windowDuration == null
            ? sampler.window
            : GivenTimes.lengthIn(dataset, sampler.windowDuration),
        seeds.asOf == null ? null : seeds.asOf.in(dataset)[0]);
  }

  private static void checkHasTimes(GraphDataset dataset, boolean askedFor) {
    Optional<String> unread = Optional.ofNullable(dataset.extraTimes().unread());
    String cause =
        unread.orElse("the dataset's nodes and edges have no times; build one with a time column");
    boolean usable = unread.isEmpty() && hasTimes(dataset);
    require(usable || !askedFor, "temporal sampling is not possible: %s", cause);
    requireOrAdvise(
        usable,
        "the task's seeds have times, but "
            + cause
            + ". To let seeds see their future, turn time off with",
        "Sampler.ignoringTime",
        "temporal");
  }

  public static boolean hasTimes(GraphDataset dataset) {
    return dataset.times().isPresent()
        || NodeTimes.existIn(dataset)
        || dataset.edgeTypes().keySet().stream()
            .anyMatch(type -> dataset.edgeTimes(type).isPresent());
  }

  /** The first time that a seed at {@code time} does not see. {@code segments.cu} repeats it. */
  public long endOfPast(long time) {
    return seesEqualTimes && time != Long.MAX_VALUE ? time + 1 : time;
  }

  /**
   * The window for each edge type. An edge with no time of its own does not grow old, so that an
   * order keeps a customer who signed up long ago. If no edge has one, the nodes' times count.
   */
  public long[] windows(GraphDataset dataset) {
    Set<String> types = dataset.edgeTypes().keySet();
    boolean anyDated = types.stream().anyMatch(type -> dataset.edgeTimes(type).isPresent());
    return types.stream()
        .mapToLong(type -> anyDated && dataset.edgeTimes(type).isEmpty() ? 0 : window)
        .toArray();
  }
}

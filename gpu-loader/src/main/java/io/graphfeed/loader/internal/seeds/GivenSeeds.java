package io.graphfeed.loader.internal.seeds;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.InvalidOptionException;
import java.util.Arrays;

/**
 * The node seeds of one batch, from a caller who chooses them in place of the epoch's order.
 *
 * @param rows for each of the plan's runs, the seeds of that type
 * @param times likewise, and empty unless sampling is temporal
 */
public record GivenSeeds(long[][] rows, long[][] times) {
  public int count() {
    return Arrays.stream(rows).mapToInt(run -> run.length).sum();
  }

  /** Throws unless they fit the plan, since the samplers trust them. */
  public GivenSeeds checked(SeedPlan plan, TimeRule time) {
    require(
        plan.takesGivenSeeds && rows.length == plan.runs.size() && count() <= plan.maxSeeds,
        "a batch takes up to %d seeds of %d types",
        plan.maxSeeds,
        plan.runs.size());
    boolean timed = time.temporal();
    require(times.length == (timed ? rows.length : 0), "seeds have times only if they need them");
    for (int run = 0; run < rows.length; run++) {
      SeedPlan.Run type = plan.runs.get(run);
      require(!timed || times[run].length == rows[run].length, "each seed needs one time");
      for (long row : rows[run]) {
        if (row < 0 || row >= type.sourceCount()) {
          throw new InvalidOptionException(
              "'%s' has %d rows, so no row %d".formatted(type.name(), type.sourceCount(), row));
        }
      }
    }
    return this;
  }
}

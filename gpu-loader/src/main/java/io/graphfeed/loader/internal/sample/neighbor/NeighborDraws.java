package io.graphfeed.loader.internal.sample.neighbor;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.BatchKeys;
import io.graphfeed.loader.internal.sample.Eligibility;
import io.graphfeed.loader.internal.sample.SegmentKeys;
import io.graphfeed.loader.internal.sample.Segments;
import io.graphfeed.loader.internal.sample.ranked.RankedDraws;
import io.graphfeed.loader.internal.settings.SamplerOptions;

/** The rules by which a segment chooses its edges: when each applies, and the class behind it. */
public final class NeighborDraws implements AutoCloseable {
  /** The last edges, which may be all. */
  static final byte LAST = 0;

  static final byte LAST_ELIGIBLE = 1;
  static final byte FLOYD = 2;
  static final byte REPLACE = 3;
  public static final byte RANK = 4;
  static final byte ROUNDS = 5;

  private final Segments segments;
  private final Eligibility eligibility;
  private final boolean wideIds;
  private final SegmentKeys keys;
  private final UniformDraws uniform = new UniformDraws();
  private final RankedDraws ranked;

  public NeighborDraws(BatchRecipe recipe, Eligibility eligibility) {
    this.eligibility = eligibility;
    segments = eligibility.segments();
    wideIds = eligibility.sources().wideIds;
    keys = new SegmentKeys(recipe, segments);
    ranked = new RankedDraws(recipe.plan.hops, eligibility, keys);
  }

  /** A segment has no choice if it takes each of its edges once. */
  public static byte ruleFor(
      SamplerOptions sampler, boolean hasChoice, boolean hidesEdges, boolean timed) {
    boolean filtered = sampler.weighted || hidesEdges;
    if (!hasChoice || (sampler.mostRecent && timed)) {
      return filtered ? LAST_ELIGIBLE : LAST;
    }
    if (filtered || sampler.layerNeighbor) {
      return sampler.replace ? ROUNDS : RANK;
    }
    return sampler.replace ? REPLACE : FLOYD;
  }

  public void startHop(BatchKeys ticket, int hop) {
    keys.startHop(ticket, hop);
    ranked.startHop(ticket, hop);
  }

  /** Writes the positions of a segment's edges as int64, and returns how many. */
  public int choose(long nodes, int entry, int segment, long out) {
    int take = segments.take(segment);
    if (take == 0) {
      return 0;
    }
    byte rule = segments.rule(segment);
    long begin = segments.begin(segment);
    long degree = segments.degree(segment);
    if (rule == FLOYD) {
      uniform.choose(keys.of(segment, entry), begin, degree, take, out);
    } else if (rule == LAST) {
      for (int j = 0; j < take; j++) {
        Memory.putLong(out, j, begin + degree - take + j);
      }
    } else if (rule == REPLACE) {
      UniformDraws.chooseWithReplacement(keys.of(segment, entry), begin, degree, take, out);
    } else {
      return chooseEligible(rule, segment, Memory.getIndex(nodes, entry, wideIds), take, out);
    }
    return take;
  }

  private int chooseEligible(byte rule, int segment, long node, int take, long out) {
    return switch (rule) {
      case RANK -> ranked.choose(segment, node, take, out);
      case ROUNDS -> ranked.chooseInRounds(segment, node, take, out);
      default -> eligibility.takeLast(segment, node, take, out);
    };
  }

  @Override
  public void close() {
    ranked.close();
  }
}

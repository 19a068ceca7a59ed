package io.graphfeed.preprocess.internal.topology;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import io.graphfeed.preprocess.internal.topology.PairCensus.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Refuses an edge table that repeats another's edges in reverse, and so would leak its held-out
 * edges.
 */
record MirrorCheck(int type, int back) {
  // Relations that differ can come close: 92% of the pairs that MovieLens has tags for are rated.
  private static final double NEARLY_ALL = 0.95;

  /** Refuses a table that would give away what another holds out. */
  static void check(JobContext run, EdgeSchema schema, List<SortedRange> ranges) {
    List<MirrorCheck> suspects = suspects(schema);
    if (suspects.isEmpty()) {
      return;
    }
    Set<Integer> types = new HashSet<>();
    suspects.forEach(suspect -> types.addAll(List.of(suspect.type, suspect.back)));
    run.stage("Looking for mirrored tables");
    PairCensus census = new PairCensus(run, schema, ranges, types);
    for (MirrorCheck suspect : suspects) {
      require(
          !suspect.overlaps(census) || !suspect.givesAway(census),
          "'%s' mirrors '%s', so it would give held-out edges away; leave its table out, and make it with 'reverse'",
          schema.types().get(suspect.back).name(),
          schema.types().get(suspect.type).name());
    }
  }

  private static List<MirrorCheck> suspects(EdgeSchema schema) {
    List<MirrorCheck> suspects = new ArrayList<>();
    for (int type = 0; type < schema.types().size(); type++) {
      EdgeSchema.Type own = schema.types().get(type);
      if (own.generated()
          || schema.specOf(type).attributes().tasks().stream().noneMatch(TaskSpec::holdsOut)) {
        continue;
      }
      for (int back = 0; back < schema.types().size(); back++) {
        EdgeSchema.Type other = schema.types().get(back);
        if (!other.generated()
            && other.spec() != own.spec()
            && TypePattern.sourceOf(other.name()).equals(TypePattern.destinationOf(own.name()))
            && TypePattern.destinationOf(other.name()).equals(TypePattern.sourceOf(own.name()))) {
          suspects.add(new MirrorCheck(type, back));
        }
      }
    }
    return suspects;
  }

  private boolean overlaps(PairCensus census) {
    return isWithin(census, type, back) || isWithin(census, back, type);
  }

  private static boolean isWithin(PairCensus census, int part, int whole) {
    long shared =
        census
            .pairs(part)
            .filter(key -> census.count(whole, PairSample.turned(key), Role.values()) > 0)
            .count();
    return shared >= NEARLY_ALL * census.pairs(part).count();
  }

  // A pair that repeats may be both a training edge and held out, so only more reverse edges than
  // training edges prove a leak.
  private boolean givesAway(PairCensus census) {
    return LongStream.concat(census.heldOutPairs(type), census.pairs(back).map(PairSample::turned))
        .filter(key -> census.count(type, key, Role.HELD_OUT_SEED) > 0)
        .anyMatch(
            key ->
                census.count(back, PairSample.turned(key), Role.GRAPH, Role.HISTORY)
                    > census.count(type, key, Role.GRAPH));
  }
}

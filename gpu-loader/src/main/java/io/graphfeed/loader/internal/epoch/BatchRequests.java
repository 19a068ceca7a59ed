package io.graphfeed.loader.internal.epoch;

import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.sample.BatchKeys;
import io.graphfeed.loader.internal.seeds.GivenSeeds;
import java.util.ArrayDeque;

/** Batches whose seeds a caller gives one batch at a time, ahead of taking them. */
public final class BatchRequests implements BatchSource {
  private record Request(GivenSeeds seeds, long randomSeed, long number) {}

  /** How many batches the caller should have asked for and not taken, to keep the loader busy. */
  public final int depth;

  private final BatchPlan plan;
  private final EpochSchedule schedule;
  private final ArrayDeque<Request> waiting = new ArrayDeque<>();

  public BatchRequests(BatchPlan plan, EpochSchedule schedule, int depth) {
    this.plan = plan;
    // With one more waiting, the caches never take the last in flight for the last of all.
    this.depth = depth + 1;
    this.schedule = schedule;
  }

  public int maxSeeds() {
    return plan.maxSeeds();
  }

  /** The batch draws as the one with this number would in epoch 0, under this random seed. */
  public void add(GivenSeeds seeds, long randomSeed, long number) {
    waiting.add(new Request(seeds.checked(plan.seeds, plan.time), randomSeed, number));
  }

  @Override
  public boolean hasNext() {
    return !waiting.isEmpty();
  }

  @Override
  public void describeNext(BatchKeys keys) {
    Request next = waiting.remove();
    schedule.fillDraws(keys, next.randomSeed, 0, next.number);
    keys.given = next.seeds;
    keys.seedCount = next.seeds.count();
  }
}

package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.HopSize;
import io.graphfeed.loader.internal.sample.HostDraws;
import io.graphfeed.loader.internal.sample.InEdgeDraws;
import io.graphfeed.loader.internal.sample.SamplingMethod;
import io.graphfeed.loader.internal.sample.Segments;

/** A whole sampler in one class, with no kernel: each node takes its first in-edges. */
record FirstEdgesSampling() implements SamplingMethod {
  @Override
  public void check(HopPlan plan) {
    require(!plan.options.replace && !plan.options.weighted, "the first edges are not drawn");
  }

  @Override
  public HopSize size(HopPlan plan, int hop) {
    return HopSize.ofInEdges(plan, hop);
  }

  @Override
  public HostDraws onHost(Segments segments) {
    return new InEdgeDraws(segments) {
      @Override
      public int drawAtRandom(int segment, int take, long out) {
        int count = 0;
        for (long edge = segments.begin(segment); edge < segments.end(segment); edge++) {
          if (count < take && !segments.excludes(segment, edge)) {
            Memory.putLong(out, count++, edge);
          }
        }
        return count;
      }
    };
  }
}

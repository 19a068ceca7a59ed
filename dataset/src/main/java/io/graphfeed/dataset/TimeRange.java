package io.graphfeed.dataset;

import java.io.Serializable;

/** The first and the last of some times, both included, in a dataset's unit. */
public record TimeRange(long earliest, long latest) implements Serializable {
  /** The least range that covers both. */
  public TimeRange span(TimeRange other) {
    return new TimeRange(Math.min(earliest, other.earliest), Math.max(latest, other.latest));
  }
}

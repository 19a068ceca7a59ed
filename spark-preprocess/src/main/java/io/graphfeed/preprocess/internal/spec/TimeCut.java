package io.graphfeed.preprocess.internal.spec;

import io.graphfeed.dataset.internal.time.Moment;
import java.io.Serializable;

/**
 * The time after which a job leaves rows out, as the job gave it and as a {@link Moment} has it.
 */
public record TimeCut(String text, long value, boolean calendar) implements Serializable {
  public static TimeCut at(String text) {
    Moment moment = SplitRule.ByTime.moment(text);
    return new TimeCut(text, moment.value, moment.calendar);
  }
}

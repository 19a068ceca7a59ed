package io.graphfeed.dataset.internal.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.graphfeed.dataset.TimeRange;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeScaleTest {
  @ParameterizedTest
  @CsvSource({
    "1700000000, 1500000000, 1600000000, , false",
    "1700000000000, 1500000000, 1600000000, , true",
    "1700000000, 0, 100, , true",
    "99999, 0, 100, , false",
    "2024, 1500000000, 1600000000, , true",
    "0, 1500000000, 1600000000, , false",
    "9223372036854775807, 0, 100, , false",
    "-9223372036854775808, 0, 100, , false",
    "1600000000, -600000000000000, 1700000000000000, MICROSECONDS, true",
    "1600000000000, -600000000000000, 1700000000000000, MICROSECONDS, true",
    "1600000000, -600000000000000, 1700000000000000, , false",
    "31536000000000, -600000000000000, 1700000000000000, MICROSECONDS, false"
  })
  void refusesTimesOfAnotherSize(long time, long from, long to, TimeUnit unit, boolean refused) {
    Throwable refusal =
        catchThrowable(() -> TimeScale.check("it", time, time, new TimeRange(from, to), unit));
    assertThat(refusal != null).isEqualTo(refused);
  }

  @Test
  void theMessageNamesBothUnitsAndTheDates() {
    TimeRange range = new TimeRange(1704067200, 1709251200);
    assertThatThrownBy(
            () -> TimeScale.check("--as-of", 0, 1704067200_000000000L, range, TimeUnit.SECONDS))
        .hasMessageContainingAll(
            "--as-of", "like nanoseconds", "count seconds", "2024-03-01", "give a date");
  }

  @ParameterizedTest
  @CsvSource({
    "800000000000, 900000000000, true",
    "1950, 2024, true",
    "0, 0, false",
    "1500000000, 253402300799, false",
    "1500000000, 9223372036854775807, false"
  })
  void tablesMustCountOneUnit(long from, long to, boolean refused) {
    TimeRange seconds = new TimeRange(1500000000, 1700000000);
    Throwable refusal =
        catchThrowable(() -> TimeScale.checkAlike("a", seconds, "b", new TimeRange(from, to)));
    assertThat(refusal != null).isEqualTo(refused);
  }
}

package io.graphfeed.dataset.internal.time;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MomentTest {
  @ParameterizedTest
  @CsvSource({
    "2024-02-29, 2024-02-29T00:00:00Z",
    "2024/02/29, 2024-02-29T00:00:00Z",
    "'2024/02-29t13:05:06,5z', 2024-02-29T13:05:06.500Z",
    "2024-02-29 13:05, 2024-02-29T13:05:00Z",
    "2024-02-29T13:05:06.25Z, 2024-02-29T13:05:06.250Z",
    "2024-02-29 13:05:06.123456789 UTC, 2024-02-29T13:05:06.123456Z",
    "2024-02-29 13:05:06+05:30, 2024-02-29T07:35:06Z",
    "2024-02-29 13:05:06 -0800, 2024-02-29T21:05:06Z",
    "1969-12-31 23:59:59.5+00, 1969-12-31T23:59:59.500Z"
  })
  void readsCalendarTimesAsUtc(String text, Instant expected) {
    Moment time = new Moment();
    assertThat(Moment.parse(text, time)).isTrue();
    assertThat(time.calendar).isTrue();
    assertThat(Instant.EPOCH.plus(time.value, ChronoUnit.MICROS)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "16777217, 16777217",
    "-5, -5",
    "12.0, 12",
    "1700000000000000001, 1700000000000000001"
  })
  void keepsIntegers(String text, long expected) {
    Moment time = new Moment();
    assertThat(Moment.parse(text.getBytes(UTF_8), 0, text.length(), time)).isTrue();
    assertThat(time.calendar).isFalse();
    assertThat(time.value).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "01/02/2024",
        "2023-02-29",
        "1.5",
        "1.000",
        "2024-02-29Z",
        "2024-02-29 24:00",
        "2024-02-29 13:05.5",
        "2024-02-29 13:05:06.",
        "2024-02-29 13:05+19",
        "2024-02-29 13:05+01Z",
        "9999999999999999999"
      })
  void refusesTheRest(String text) {
    assertThat(Moment.parse(text.getBytes(UTF_8), 0, text.length(), new Moment())).isFalse();
  }
}

package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.TimeRange;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A dataset records what its times count, and a job refuses times that count something else. */
class TimeUnitsTest {
  private static final String DATES = "1,2,2024-01-01\n2,3,2024-02-01\n3,1,2024-03-01\n";
  private static final String SECONDS = "1,2,1704067200\n2,3,1706745600\n3,1,1709251200\n";

  @TempDir Path temp;

  private Preprocess edges(String rows, UnaryOperator<EdgeOptions> options) {
    return Preprocess.with(Fixtures.spark())
        .overwrite()
        .edges("n:e:n", Fixtures.csv(temp, rows), e -> options.apply(e.time("2")));
  }

  private Preprocess split(String rows, Splits split) {
    return edges(rows, e -> e.task(TaskOptions.linkPrediction("next").split(split)));
  }

  private Preprocess withNodes(Preprocess job, String time) {
    String rows = "id,t\n1,%1$s\n2,%1$s\n3,%1$s\n".formatted(time);
    return job.nodes("n", Fixtures.csv(temp, rows), n -> n.id("id").time("t"));
  }

  private GraphDataset write(Preprocess job) {
    return Fixtures.verified(job.writeTo(temp.resolve("out")));
  }

  @Test
  void secondsWithFractionsKeepTheirOrderAsMicroseconds() {
    String ratings = "3,1,4,1300000000.25\n3,2,-2,1300000000.75\n1,2,1,1300000100.5\n";
    GraphDataset data = write(edges(ratings, e -> e.time("3")));
    assertThat(Fixtures.longs(data.times().orElseThrow()))
        .containsExactly(1300000000_250000L, 1300000000_750000L, 1300000100_500000L);
    assertThat(data.timeUnit()).contains(TimeUnit.MICROSECONDS);
    assertThat(data.timeRange()).contains(new TimeRange(1300000000_250000L, 1300000100_500000L));
  }

  @Test
  void integersHaveOnlyAStatedUnit() {
    GraphDataset plain = write(withNodes(edges(SECONDS, e -> e), "1600000000"));
    assertThat(plain.timeUnit()).isEmpty();
    assertThat(plain.timeRange()).contains(new TimeRange(1600000000, 1709251200));
    assertThat(write(edges(SECONDS, e -> e).timeUnit(TimeUnit.SECONDS)).timeUnit())
        .contains(TimeUnit.SECONDS);
  }

  @Test
  void laterRunsKeepTheUnitAndWidenTheRange() {
    String out = write(edges(DATES, e -> e).timeUnit(TimeUnit.DAYS)).location();
    Preprocess dates = withNodes(Preprocess.with(Fixtures.spark()), "1970-01-11");
    GraphDataset added = Fixtures.verified(dates.addTo(out));
    assertThat(added.timeUnit()).contains(TimeUnit.DAYS);
    assertThat(added.timeRange()).contains(new TimeRange(10, 19783));
    assertThatThrownBy(() -> dates.overwrite().timeUnit(TimeUnit.HOURS).addTo(out))
        .hasMessageContaining("count days");

    GraphDataset reused = edges(DATES, e -> e).reuse(out).writeTo(temp.resolve("next")).open();
    assertThat(reused.timeUnit()).contains(TimeUnit.DAYS);
    assertThat(reused.timeRange()).contains(new TimeRange(19723, 19783));
    assertThatThrownBy(() -> edges(SECONDS, e -> e).reuse(out).writeTo(temp.resolve("wrong")))
        .hasMessageContaining("one unit");
  }

  @Test
  void datesCannotBeAddedToIntegersOfNoUnit() {
    String out = write(edges(SECONDS, e -> e)).location();
    assertThatThrownBy(() -> withNodes(Preprocess.with(Fixtures.spark()), "2024-01-01").addTo(out))
        .hasMessageContaining("time_unit");
  }

  @Test
  void limitsAndTablesInAnotherUnitAreRefused() {
    assertThatThrownBy(() -> write(split(SECONDS, Splits.byTime(1706745600_000L, 1709251200_000L))))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContainingAll("task 'next'", "like milliseconds", "like seconds");
    assertThatThrownBy(() -> write(withNodes(edges(SECONDS, e -> e), "1600000000000000000")))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContainingAll("like nanoseconds", "like seconds");
  }

  @Test
  void limitsAreInstantsDaysOrIntegers() {
    for (Splits split :
        List.of(
            Splits.byTime(LocalDate.of(2024, 2, 1), LocalDate.of(2024, 3, 1)),
            Splits.byTime(Instant.ofEpochSecond(1706745600), Instant.ofEpochSecond(1709251200)),
            Splits.byTime(1706745600, 1709251200))) {
      GraphDataset data = write(split(DATES, split).timeUnit(TimeUnit.SECONDS));
      assertThat(data.task("next").sets().values())
          .extracting(set -> Fixtures.longs(set.times().orElseThrow()))
          .containsExactly(
              new long[] {1704067200}, new long[] {1706745600}, new long[] {1709251200});
    }
  }
}

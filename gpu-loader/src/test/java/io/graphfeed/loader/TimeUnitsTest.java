package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.TimeRange;
import io.graphfeed.loader.TypedGraph.Edge;
import io.graphfeed.loader.internal.options.LoaderOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TimeUnitsTest {
  private static final Instant THIRD = Instant.parse("2024-01-03T00:00:00Z");

  @TempDir Path folder;

  /** Node 0 has an edge from node d on day d of January 2024, for d from 1 to 5. */
  private GraphDataset january(TimeUnit unit, @Nullable TimeUnit recorded) {
    long dayZero = LocalDate.of(2023, 12, 31).toEpochDay();
    TypedGraph graph = new TypedGraph().withNodes("n", 6);
    graph.timeUnit = recorded;
    graph.timeRange =
        new TimeRange(
            unit.convert(dayZero, TimeUnit.DAYS), unit.convert(dayZero + 5, TimeUnit.DAYS));
    return graph
        .withEdges(
            "n:e:n",
            IntStream.rangeClosed(1, 5)
                .mapToObj(day -> new Edge(day, 0, 1, unit.convert(dayZero + day, TimeUnit.DAYS)))
                .toList())
        .write(folder);
  }

  private static long[] seen(LoaderBuilder options) {
    try (Loader loader = options.device(Device.CPU).threads(1).build()) {
      return loader.epoch(0).iterator().next().nodes().toLongArray();
    }
  }

  private static LoaderBuilder with(GraphDataset data, Map<String, Object> options) {
    return LoaderOptions.ofKeywords(options).builder(data, Seeds.nodesByRow(0), note -> {});
  }

  @ParameterizedTest
  @EnumSource(names = {"DAYS", "SECONDS", "MICROSECONDS", "NANOSECONDS"})
  void everyFormOfATimeMeansTheSameInEveryUnit(TimeUnit unit) {
    try (GraphDataset data = january(unit, unit)) {
      Seeds node = Seeds.nodesByRow(0);
      assertThat(
              List.of(
                  Loader.on(data).seeds(node).asOf(THIRD),
                  Loader.on(data).seeds(node).asOf(LocalDate.of(2024, 1, 3)),
                  Loader.on(data).seeds(node.times(List.of(THIRD.plusNanos(1)))),
                  Loader.on(data).seeds(node.times(TimeUnit.MILLISECONDS, THIRD.toEpochMilli())),
                  with(data, Map.of("as_of", "2024-01-03")),
                  with(data, Map.of("as_of", "2024-01-04T00:59:59.999999999+01:00")),
                  with(data, Map.of("as_of", THIRD.getEpochSecond() + ".25"))))
          .allSatisfy(options -> assertThat(seen(options)).containsExactly(0, 1, 2, 3));
      Sampler day = Sampler.neighbor(9).window(Duration.ofDays(1));
      assertThat(seen(Loader.on(data).seeds(node).asOf(THIRD).sample(day)))
          .containsExactly(0, 2, 3);
      assertThat(
              seen(with(data, Map.of("as_of", THIRD, "window", "24h", "equal_times", "exclude"))))
          .containsExactly(0, 2);
    }
  }

  @Test
  void anIntegerInAnotherUnitIsRefused() {
    try (GraphDataset data = january(TimeUnit.MICROSECONDS, TimeUnit.MICROSECONDS)) {
      long seconds = THIRD.getEpochSecond();
      Seeds node = Seeds.nodesByRow(0);
      assertThat(seen(Loader.on(data).seeds(node.times(seconds * 1_000_000)))).hasSize(4);
      assertThatThrownBy(with(data, Map.of("as_of", THIRD, "window", 86_400))::build)
          .hasMessageContainingAll("microseconds", "30d");
      for (long wrong : new long[] {seconds, seconds * 1_000, seconds * 1_000_000_000}) {
        assertThatThrownBy(Loader.on(data).seeds(node.times(wrong))::build)
            .hasMessageContaining("microseconds");
        assertThatThrownBy(Loader.on(data).asOf(wrong)::build).hasMessageContaining("microseconds");
      }
    }
  }

  @Test
  void aDateNeedsADatasetThatKnowsItsUnit() {
    try (GraphDataset data = january(TimeUnit.SECONDS, null)) {
      assertThatThrownBy(Loader.on(data).asOf(THIRD)::build).hasMessageContaining("--time-unit");
      assertThatThrownBy(() -> with(data, Map.of("as_of", 1, "window", "30d")))
          .hasMessageContaining("--time-unit");
      assertThatThrownBy(() -> with(data, Map.of("window", "3m"))).hasMessageContaining("min");
      assertThatThrownBy(() -> with(data, Map.of("as_of", 1, "temporal", "off")))
          .hasMessageContaining("conflicts");
    }
  }
}

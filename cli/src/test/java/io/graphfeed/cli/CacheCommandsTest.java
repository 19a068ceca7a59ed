package io.graphfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.cli.bench.SyntheticGraph;
import io.graphfeed.cli.output.Output;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CacheCommandsTest {
  private static final String GRAPHBOLT =
      "--num-gpu-cached-features=1000000 --num-cpu-cached-features=40000000 --cpu-feature-cache-policy=s3-fifo ";

  @TempDir static Path temp;

  @BeforeAll
  static void writeAGraphOf2500Nodes() throws IOException {
    SyntheticGraph.write(temp.resolve("g"), 0.001, false);
  }

  private static Outcome load(String flags) {
    return Outcome.of("load TMP/g --fanout 3,3 --batch-size 25 --checksum --json " + flags, temp);
  }

  private static JsonNode epochWithTheUncachedChecksum(Outcome outcome, String sampler)
      throws IOException {
    assertThat(outcome.json().get("checksum"))
        .isEqualTo(load("--device cpu " + sampler).json().get("checksum"));
    return outcome.json().at("/epochs/0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--batch-dependency=128", "--sample-mode=sample_neighbor"})
  void graphBoltsOptionsRunAsTyped(String sampler) throws IOException {
    Outcome outcome = load(GRAPHBOLT + sampler);
    JsonNode epoch = epochWithTheUncachedChecksum(outcome, sampler);
    boolean onCpu = outcome.json().get("device").asText().equals("cpu");
    assertThat(outcome.err()).contains("RAM cache of 2,500 rows", "s3-fifo");
    assertThat(
            outcome
                .err()
                .contains("--num-gpu-cached-features has no effect: batches are made on the CPU"))
        .isEqualTo(onCpu);
    assertThat(epoch.get("gpu_cache_miss").isNull()).isEqualTo(onCpu);
    assertThat(epoch.get("disk_bytes_read").asLong()).isPositive();
  }

  @ParameterizedTest
  @CsvSource({
    "cpu-cpu-cpu, mapped, mapped",
    "cpu-cpu-cuda, mapped, mapped",
    "cpu-pinned-cuda, mapped, in pinned memory",
    "pinned-pinned-cuda, in pinned memory, in pinned memory",
    "cuda-pinned-cuda, in GPU memory, in pinned memory",
    "cuda-cuda-cuda, in GPU memory, in GPU memory"
  })
  void aModeSetsBothPlacesAndTheDevice(String mode, String graph, String features)
      throws IOException {
    Outcome outcome =
        load("--num-gpu-cached-features 500 --num-gpu-cached-edges 20000 --mode " + mode);
    assumeFalse(outcome.err().contains("no usable GPU"), "needs a GPU");
    JsonNode epoch = epochWithTheUncachedChecksum(outcome, "");
    assertThat(mode).endsWith(outcome.json().get("device").asText());
    assertThat(outcome.err())
        .containsPattern("graph \\([^)]*\\) " + graph + ".* features \\([^)]*\\) " + features);
    boolean rowsCached = mode.endsWith("cuda") && !mode.endsWith("cuda-cuda");
    assertCachedOrSaysWhyNot(
        rowsCached, epoch.get("gpu_cache_miss"), outcome, "--num-gpu-cached-features");
    assertCachedOrSaysWhyNot(
        mode.startsWith("pinned"),
        epoch.get("graph_cache_miss"),
        outcome,
        "--num-gpu-cached-edges");
  }

  private static void assertCachedOrSaysWhyNot(
      boolean cached, JsonNode missRate, Outcome outcome, String flag) {
    assertThat(missRate.isNull() ? 1 : missRate.asDouble()).matches(rate -> rate < 0.9 == cached);
    assertThat(outcome.err().contains(flag + " has no effect")).isNotEqualTo(cached);
  }

  @ParameterizedTest
  @CsvSource({
    "--features-on disk, read from disk, 1, 1",
    "--features-on feat=disk --no-verify, read from disk, 1, 1",
    "--cpu-cache-bytes 0.25m, RAM cache of 523 rows, 0.05, 0.6",
    "--ram-budget 600k, too large for RAM, 0.05, 0.6",
    "--mode cpu-cpu-cpu --num-cpu-cached-features 571 --cpu-feature-cache-policy lru, lru, 0.6, 0.9",
    "--num-cpu-cached-features 2500 --prewarm 0 --executors 2, RAM cache of, 0.3, 0.7"
  })
  void theRamTierShowsInThePlanTheBarAndTheJson(
      String flags, String plan, double least, double most) throws IOException {
    Outcome outcome = load("--device cpu " + flags);
    JsonNode epoch = epochWithTheUncachedChecksum(outcome, "");
    double missRate = epoch.get("cpu_cache_miss").asDouble();
    assertThat(missRate).isBetween(least, most);
    assertThat(outcome.err())
        .contains(plan, Output.format("missed RAM %.1f%%, waited", 100 * missRate))
        .doesNotContain("no effect");
    assertThat(epoch.get("wait_seconds").fieldNames())
        .toIterable()
        .containsExactly("sampling", "disk", "copy", "remote");
  }

  @Test
  void replayPutsLookaheadBetweenTheOptimumAndTheClassicPolicies() throws IOException {
    JsonNode size =
        Outcome.of(
                "replay TMP/g --device cpu --fanout 5,5 --batch-size 25 --shares 0.4 --json", temp)
            .json()
            .at("/sizes/0");
    assertThat(size.get("rows").asInt()).isEqualTo(1000);
    JsonNode rates = size.get("miss_rates");
    for (String classic : new String[] {"s3-fifo", "sieve", "lru", "clock"}) {
      assertThat(rates.get("lookahead").asDouble())
          .isBetween(rates.get("optimum").asDouble(), 0.7 * rates.get(classic).asDouble());
    }
  }
}

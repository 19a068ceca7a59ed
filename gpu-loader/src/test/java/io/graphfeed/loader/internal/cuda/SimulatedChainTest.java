package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.SimulatedRun.BATCHES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.loader.internal.cuda.SimulatedRun.Part;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/** Counts the kernels that a batch waits for, one after another. */
@Tag("simulator")
@EnabledIf(
    value = "io.graphfeed.loader.internal.cuda.SimulatedRun#isWanted",
    disabledReason = "needs the CUDA simulator")
class SimulatedChainTest {
  @Test
  void threeHopsWithLabelsAndAFeatureAreAtMost19Kernels(@TempDir Path directory) throws Exception {
    SimulatedRun.prepare(directory);
    JsonNode stats =
        SimulatedRun.of(directory, Map.of(), "hops=3 graph=GPU features=GPU", Part.STEADY).stats();
    assertThat(stats.at("/kernels/scan_and_draw_edges/launches").asInt()).isEqualTo(3 * BATCHES);
    assertThat(stats.get("launches").asInt()).isBetween(BATCHES, 19 * BATCHES);
  }
}

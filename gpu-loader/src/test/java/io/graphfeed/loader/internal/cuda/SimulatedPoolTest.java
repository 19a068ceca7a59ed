package io.graphfeed.loader.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.RandomGraph;
import io.graphfeed.loader.internal.cuda.SimulatedRun.Part;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Several simulated GPUs in one process. Every run is also checked for leaks and stray reads. */
@Tag("simulator")
@EnabledIf(
    value = "io.graphfeed.loader.internal.cuda.SimulatedRun#isWanted",
    disabledReason = "needs the CUDA simulator")
class SimulatedPoolTest {
  private static final List<Integer> COUNTS = List.of(1, 2, 3, 4, 5, 8);
  private static final String CACHED = "gpuRows=1501 prewarm=2 lookahead=0";

  @TempDir static Path directory;
  private static String cpuChecksum;

  @BeforeAll
  static void writeDataset() {
    cpuChecksum = SimulatedRun.prepare(directory) + " ";
  }

  private static SimulatedRun run(Path folder, String settings, List<String> runs)
      throws Exception {
    Map<String, String> environment =
        new HashMap<>(Map.of("CUDASIM_DEVICES", "8", "CUDASIM_SMS", "3"));
    for (String setting : settings.split(" ", -1)) {
      environment.put("CUDASIM_" + setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    return SimulatedRun.of(
        SimulatedPool.class, folder, environment, String.join(";", runs), Part.WHOLE);
  }

  private static List<SimulatedRun> lines(SimulatedRun all) {
    return all.output()
        .lines()
        .filter(line -> !line.startsWith("cudasim"))
        .map(line -> new SimulatedRun(line, all.stats()))
        .toList();
  }

  private static List<SimulatedRun> rightRuns(String settings, List<String> runs) throws Exception {
    List<SimulatedRun> lines = lines(run(directory, settings, runs));
    assertThat(lines)
        .hasSameSizeAs(runs)
        .allSatisfy(line -> assertThat(line.output()).startsWith(cpuChecksum));
    return lines;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"all | 0, 1, 2, 3, 4, 5, 6, 7", "0-1,1-2,2-3,2-4,3-4,0-7 | 2, 3, 4", "none | "})
  void everyCountAndTopologyGivesTheCpusBatches(String peers, String clique) throws Exception {
    List<SimulatedRun> runs =
        rightRuns(
            "PEERS=" + peers, COUNTS.stream().map(count -> count + ",NONE," + CACHED).toList());
    assertThat(runs.get(0).output()).doesNotContain("pooled");
    for (SimulatedRun several : runs.subList(1, runs.size())) {
      assertThat(several.number("peer") > 0).isEqualTo(clique != null);
    }
    SimulatedRun eight = runs.get(COUNTS.indexOf(8));
    assertThat(eight.output())
        .contains(clique == null ? "not pooled" : "pooled over GPUs [" + clique + "]");
    assertThat(eight.stats().at("/kernels/gather_16/bytesRead/peer").asLong())
        .isEqualTo(400 * runs.stream().mapToLong(one -> one.number("peer")).sum());
  }

  @Test
  void noRowIsAdmittedAndOnlyMissesCrossTheBus() throws Exception {
    SimulatedRun run = rightRuns("PEERS=all", List.of("3,NONE," + CACHED)).get(0);
    assertThat(run.stats().get("kernels").fieldNames()).toIterable().doesNotContain("admit_rows");
    assertThat(run.stats().at("/kernels/gather_16/bytesRead/host").asLong())
        .isPositive()
        .isEqualTo(400 * run.number("host"));
  }

  @Test
  void anySourceAndSizeCanBeBehindIt() throws Exception {
    List<SimulatedRun> runs =
        rightRuns(
            "PEERS=all",
            Stream.of(
                    "gpuRows=7000 prewarm=0",
                    CACHED + " speedup=1",
                    CACHED + " features=CPU graph=CPU",
                    CACHED + " features=DISK graph=PINNED edges=500",
                    "gpuRows=900 ramRows=3000 prewarm=2 lookahead=2",
                    "gpuRows=1 prewarm=1",
                    "gpuRows=0")
                .map(options -> "3,NONE," + options)
                .toList());
    assertThat(runs.get(0).number("host")).isZero();
    assertThat(runs.get(1).output()).contains("not pooled");
    assertThat(runs.subList(2, 5)).allSatisfy(run -> assertThat(run.number("peer")).isPositive());
  }

  @Test
  void typedFeaturesOfSeveralWidthsArePooled(@TempDir Path other) throws Exception {
    String scenario = "|temporal features=x edge_features=e";
    long expected = 0;
    try (GraphDataset data =
            new RandomGraph(3, 3, 4).seeds(30).timed().build().write(other.resolve("g"));
        Loader loader = SimulatedRun.options(data, scenario).device(Device.CPU).build()) {
      for (Minibatch batch : loader.epoch(0)) {
        expected += batch.checksum();
      }
    }
    List<String> runs =
        List.of(
            "3,NONE,gpuRows=60 prewarm=3" + scenario,
            "2,NONE,gpuRows=60 ramRows=50 prewarm=3" + scenario);
    String checksum = "checksum " + expected + " ";
    assertThat(lines(run(other, "PEERS=all", runs)))
        .hasSameSizeAs(runs)
        .allSatisfy(
            run -> assertThat(run.output()).startsWith(checksum).doesNotContain(" peer 0 "));
  }

  @Test
  void aGpuWithLessRoomHoldsLessAndGivesWayWhenAsked() throws Exception {
    List<SimulatedRun> runs =
        rightRuns(
            "MEMORY_MB=8",
            List.of(
                "3,HALF_BEFORE,prewarm=2",
                "2,ALL_LATER_AND_ASKED,prewarm=2",
                "2,ALL_LATER_AND_ASKED,prewarm=2 ram=3000000"));
    assertThat(
            Pattern.compile("GPU cache of [\\d,]+")
                .matcher(runs.get(0).output())
                .results()
                .map(MatchResult::group)
                .distinct())
        .hasSize(2);
    assertThat(runs.subList(1, 3))
        .allSatisfy(run -> assertThat(run.output()).containsPattern(" then .*striped"));
  }

  /** Such a wait would never end if a peer had queued an all-reduce that needs this rank. */
  @Test
  void pooledGpusNeverWaitForAWholeDeviceBetweenBatches() throws Exception {
    String growing = "graph=CPU prefetch=0 prewarm=0 lookahead=0 gpuRows=1501|";
    List<String> runs =
        List.of(
            "2,NONE,speedup=1 " + growing + "fanout=-1,-1 batch=1 features=f400",
            "2,NONE," + growing + "fanout=-1,-1 batch=1 features=f400",
            "2,ALL_LATER,prewarm=2");
    List<SimulatedRun> lines = lines(run(directory, "MEMORY_MB=64", runs.subList(0, 2)));
    assertThat(lines.get(0).number("waits")).as("buffers grow, with no pool").isPositive();
    assertThat(lines.get(1).output()).contains("pooled over");
    assertThat(lines.get(1).number("waits")).isZero();
    assertThat(run(directory, "MEMORY_MB=8", runs.subList(2, 3)).output())
        .contains("refused: out of GPU memory", "reserve");
  }

  /** A fault strikes once, in one of the runs, and those after it start afresh. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "cuMemAlloc:6,cuMemHostRegister:4,cuCtxEnablePeerAccess:9:711,cuMemcpyHtoD:40:1",
        "cuMemAlloc:9,cuLaunchKernel:80:701,cuDevicePrimaryCtxRetain:16",
        "cuMemAlloc:40,cuGraphLaunch:12:701"
      })
  void failedCallsAreReportedAndLeakNothing(String faults) throws Exception {
    List<String> outputs =
        lines(run(directory, "FAIL=" + faults, Collections.nCopies(5, "3,NONE," + CACHED))).stream()
            .map(SimulatedRun::output)
            .toList();
    assertThat(outputs)
        .allMatch(line -> line.startsWith("refused: ") || line.startsWith(cpuChecksum));
    assertThat(outputs.get(0)).startsWith("refused: ");
    assertThat(outputs.get(4)).startsWith(cpuChecksum);
  }
}

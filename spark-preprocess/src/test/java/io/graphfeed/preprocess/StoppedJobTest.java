package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Verification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoppedJobTest {
  @TempDir Path temp;

  private Preprocess job(String edges) {
    return Preprocess.with(Fixtures.spark())
        .nodes("n", Fixtures.csv(temp, "1,5,0\n2,6,1\n"), n -> n.features("x", "1").label("2"))
        .edges("n:e:n", Fixtures.csv(temp, edges), e -> e.weight("2"))
        .overwrite();
  }

  /** A copy of the folder at the start of a stage is what a kill there would leave. */
  @Test
  void aJobKilledAtAnyStageLeavesTheEarlierDatasetAndLetsTheNextRun() {
    Path out = temp.resolve("out");
    job("1,2,3\n").writeTo(out);
    List<Path> copies = new ArrayList<>();
    job("2,1,4\n")
        .onProgress(stage -> copies.add(copy(out, temp.resolve("copy" + copies.size()))))
        .writeTo(out);
    assertThat(copies).hasSizeGreaterThan(8);
    for (Path copy : copies) {
      assertThat(Verification.of(copy).problems()).isEmpty();
      assertThat(Fixtures.edges(GraphDataset.open(copy))).containsExactly("0>1");
    }
    Path last = copies.get(copies.size() - 1);
    GraphDataset next = Fixtures.verified(job("2,2,1\n").keepRuns(0).writeTo(last));
    assertThat(last.resolve("data").toFile().list()).containsExactly(next.runId());
  }

  private static Path copy(Path from, Path to) {
    try {
      FileUtils.copyDirectory(from.toFile(), to.toFile());
      return to;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

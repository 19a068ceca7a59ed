package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DatasetRun;
import io.graphfeed.dataset.DatasetRuns;
import io.graphfeed.dataset.Verification;
import io.graphfeed.preprocess.internal.storage.StandInStore;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoppedCommitTest {
  @TempDir Path folder;

  @AfterEach
  void heal() {
    StandInStore.faults = (action, path) -> {};
  }

  @Test
  void aJobStoppedBeforeGraphBoltsFilesIsFoundAndRunsAgainAsItWas() {
    SparkSession spark = Fixtures.spark();
    spark.conf().set(StandInStore.SETTING, StandInStore.class.getName());
    String out = "standin://files" + folder;
    Preprocess first =
        Preprocess.with(spark).edges("n:e:n", spark.sql("select 0 as s, 1 as d"), e -> e);
    Preprocess adding = adding("-id");
    for (Runnable job : new Runnable[] {() -> first.writeTo(out), () -> adding.addTo(out)}) {
      stopBeforeGraphBoltsFiles();
      assertThatThrownBy(job::run).hasMessageContaining("was written");
      assertThat(folder.resolve("preprocessed/metadata.yaml")).doesNotExist();
      assertThat(Verification.of(folder).problems()).hasSize(1);
      heal();
      job.run();
      assertThat(Verification.of(folder).problems()).isEmpty();
      assertThatThrownBy(job::run).hasMessageContaining("already");
    }
    DatasetRuns runs = SparkRuns.at(spark, out);
    runs.restore(runs.list().get(2).id());
    assertThat(runs.list()).extracting(DatasetRun::features).containsExactly(0, 1, 1, 0);
  }

  @Test
  void aJobWithOtherValuesIsNotTakenForTheStoppedOne() {
    SparkSession spark = Fixtures.spark();
    spark.conf().set(StandInStore.SETTING, StandInStore.class.getName());
    String out = "standin://files" + folder;
    Preprocess.with(spark).edges("n:e:n", spark.sql("select 0 as s, 1 as d"), e -> e).writeTo(out);
    stopBeforeGraphBoltsFiles();
    assertThatThrownBy(() -> adding("-id").addTo(out)).hasMessageContaining("was written");
    heal();
    assertThatThrownBy(() -> adding("id + 7").addTo(out)).hasMessageContaining("'x'");
  }

  private static Preprocess adding(String value) {
    return Preprocess.with(Fixtures.spark())
        .nodes(
            "n",
            Fixtures.spark().range(2).selectExpr("id", value + " as z"),
            n -> n.features("x", "z"));
  }

  private static void stopBeforeGraphBoltsFiles() {
    StandInStore.faults =
        (action, path) -> {
          if (action.equals("rename") && path.endsWith("metadata.yaml")) {
            throw new IOException("stopped");
          }
        };
  }
}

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
    Preprocess adding =
        Preprocess.with(spark)
            .nodes("n", spark.range(2).selectExpr("id", "-id as z"), n -> n.features("x", "z"));
    for (Runnable job : new Runnable[] {() -> first.writeTo(out), () -> adding.addTo(out)}) {
      StandInStore.faults =
          (action, path) -> {
            if (action.equals("rename") && path.endsWith("metadata.yaml")) {
              throw new IOException("stopped");
            }
          };
      assertThatThrownBy(job::run).hasMessageContaining("was written");
      assertThat(folder.resolve("preprocessed/metadata.yaml")).doesNotExist();
      assertThat(Verification.of(folder).problems()).hasSize(1);
      heal();
      job.run();
      assertThat(Verification.of(folder).problems()).isEmpty();
      assertThatThrownBy(job::run).hasMessageContaining("already");
    }
    DatasetRuns runs = SparkRuns.at(spark, out);
    runs.restore(runs.list().get(1).id());
    assertThat(runs.list()).extracting(DatasetRun::features).containsExactly(0, 1, 0);
  }
}

package io.graphfeed.loader.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.TestGraph;
import io.graphfeed.loader.spark.internal.DatasetRef;
import io.graphfeed.loader.spark.internal.OpenDatasets;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An executor frees the datasets that no task is using. */
class IdleDatasetsTest {
  private static SparkSession spark;
  @TempDir Path temp;

  @BeforeAll
  static void start() {
    spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @AfterEach
  void reset() {
    SparkEnv.get().conf().remove(OpenDatasets.IDLE_TIMEOUT);
    OpenDatasets.closeAll();
  }

  private DatasetRef write(String name) {
    try (GraphDataset data = TestGraph.random(1, 30, 4).write(temp.resolve(name))) {
      return DatasetRef.of(spark, data);
    }
  }

  private static Future<?> freed(DatasetRef.Lease lease) {
    CompletableFuture<Boolean> freed = new CompletableFuture<>();
    lease.dataset().resources().closeLast(() -> freed.complete(true));
    return freed;
  }

  @Test
  void openingAnotherFreesThoseThatAreIdleAndNoneThatIsInUse() {
    DatasetRef.Lease busy = write("busy").lease();
    DatasetRef.Lease idle = write("idle").lease();
    Future<?> busyFreed = freed(busy);
    Future<?> idleFreed = freed(idle);
    idle.close();
    assertThat(idleFreed).isNotDone();
    write("next").lease().close();
    assertThat(idleFreed).isDone();
    assertThat(busyFreed).isNotDone();
    busy.close();
  }

  @Test
  @Timeout(120)
  void theLastIsFreedOnceItHasBeenIdleAndOpensAgain() throws Exception {
    SparkEnv.get().conf().set(OpenDatasets.IDLE_TIMEOUT, "1ms");
    DatasetRef only = write("only");
    DatasetRef.Lease first = only.lease();
    Future<?> freed = freed(first);
    first.close();
    freed.get();
    try (DatasetRef.Lease second = only.lease()) {
      assertThat(second.dataset()).isNotSameAs(first.dataset());
      assertThat(freed(second)).isNotDone();
    }
  }
}

package io.graphfeed.cli.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.cli.KeptDatasetsTest;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Sampler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchDumpTest {
  /** Spark interrupts the slower of a task's two attempts. */
  @Test
  void aKilledAttemptOrALongerOldFileSpoilsNothing(@TempDir Path folder) throws IOException {
    try (GraphDataset data = GraphDataset.open(KeptDatasetsTest.dataset(1));
        Loader loader = Loader.on(data).device(Device.CPU).sample(Sampler.neighbor(2)).build()) {
      Minibatch batch = loader.epoch(0).iterator().next();
      BatchDump dump = BatchDump.into(folder, List.of());
      dump.write(batch, 0);
      Path file = folder.resolve("batch-00000.npz");
      byte[] whole = Files.readAllBytes(file);
      Thread.currentThread().interrupt();
      try {
        assertThatThrownBy(() -> dump.write(batch, 0)).isInstanceOf(GraphFeedException.class);
      } finally {
        Thread.interrupted();
      }
      assertThat(Files.readAllBytes(file)).isEqualTo(whole);
      Files.write(file, new byte[2 * whole.length]);
      dump.write(batch, 0);
      assertThat(Files.readAllBytes(file)).isEqualTo(whole);
    }
  }
}

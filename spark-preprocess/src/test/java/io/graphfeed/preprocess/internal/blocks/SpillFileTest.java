package io.graphfeed.preprocess.internal.blocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.internal.io.PosixStorage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillFileTest {
  @TempDir Path scratch;

  private Workspace workspace() {
    return new Workspace(PosixStorage.INSTANCE, scratch.toString(), 10);
  }

  @Test
  void everyFlippedBitAndEveryCutIsNoticed() throws IOException {
    SpillFile<ArrayList<long[]>> stored =
        workspace().store(new ArrayList<>(List.of(new long[] {1, 2, 3})));
    assertThat(stored.load()).containsExactly(new long[] {1, 2, 3});
    Path file = Path.of(stored.file());
    byte[] written = Files.readAllBytes(file);
    for (int bit = 0; bit < 8 * written.length; bit++) {
      byte[] changed = written.clone();
      changed[bit / 8] ^= (byte) (1 << bit % 8);
      for (byte[] content : List.of(changed, Arrays.copyOf(written, bit / 8))) {
        Files.write(file, content);
        assertThatThrownBy(stored::load).hasMessageContainingAll(stored.file(), "was changed");
      }
    }
  }

  @Test
  void aForeignClassIsRefusedThoughTheChecksumHolds() {
    assertThatThrownBy(workspace().store(new File("a"))::load).hasMessageContaining("REJECTED");
  }
}

package io.graphfeed.loader.internal.attach;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.NpyHeader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayerFileTest {
  @Test
  void anOutputStoppedJustBeforeItsRenameTakesRetriesAndIsFinished(@TempDir Path temp)
      throws IOException {
    Path file = temp.resolve("h.npy");
    LayerFile output = new LayerFile(file.toString(), NpyHeader.padded(DType.INT8, 2, 1));
    output.create();
    output.write(new long[] {0, 1}, ByteBuffer.wrap(new byte[] {7, 8}));
    output.finish();
    byte[] whole = Files.readAllBytes(file);
    Files.move(file, LayerFile.partial(file));

    output.checkCreated();
    output.write(new long[] {0}, ByteBuffer.wrap(new byte[] {7}));
    output.finish();
    assertThat(file).hasBinaryContent(whole);
  }
}

package io.graphfeed.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.internal.disk.DiskArray;
import io.graphfeed.dataset.internal.memory.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScratchArrayTest {
  @Test
  void isReadLikeAnyArrayAndHasNoNameToLeaveBehind() throws IOException {
    try (ScratchArray scratch = ScratchArray.create(DType.INT64, 3, 2)) {
      Memory.putLong(scratch.address(), 5, -7);
      StoredArray array = scratch.finishTemporary();
      assertThat(array.isTemporary()).isTrue();
      assertThat(Files.readSymbolicLink(array.file())).doesNotExist();
      List<Long> read = new ArrayList<>();
      try (DiskArray onDisk = DiskArray.open(array, true);
          MappedArray mapped = array.map()) {
        array.read(
            (chunk, offset) -> {
              while (chunk.hasRemaining()) {
                read.add(chunk.getLong());
              }
            });
        assertThat(mapped.getLong(5)).isEqualTo(-7);
        assertThat(onDisk.stored()).isSameAs(array);
      }
      assertThat(read).containsExactly(0L, 0L, 0L, 0L, 0L, -7L);
    }
  }

  @Test
  void aClosedArrayIsNotMistakenForTheFileThatTookItsDescriptor() {
    StoredArray gone;
    try (ScratchArray scratch = ScratchArray.create(DType.INT32, 0)) {
      gone = scratch.finish();
    }
    try (ScratchArray next = ScratchArray.create(DType.INT32, 0)) {
      assertThat(next.finish().isTemporary()).isFalse();
      assertThatThrownBy(gone::map).hasMessageContaining("closed");
    }
  }

  @Test
  void aFolderWithNoRoomIsAnError() {
    assertThatThrownBy(() -> ScratchArray.create(DType.INT64, 1L << 55))
        .isInstanceOf(GraphFeedException.class)
        .hasMessageContainingAll("256.0 PiB", "are free", "-Djava.io.tmpdir");
  }
}

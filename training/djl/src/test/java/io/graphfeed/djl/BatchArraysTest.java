package io.graphfeed.djl;

import static io.graphfeed.djl.Communities.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.util.Utils;
import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Remainder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BatchArraysTest extends OnCommunities {
  private static Map<String, float[]> values(NDList arrays) {
    return arrays.stream()
        .collect(
            Collectors.toMap(
                NDArray::getName, array -> array.toType(DataType.FLOAT32, false).toFloatArray()));
  }

  /** The automatic device is CUDA where there is a GPU. Rank 7's batch is empty. */
  @ParameterizedTest
  @EnumSource(names = {"CPU", "AUTO"})
  void everyTypeArrivesAndCopiesOutliveTheLoader(Device device) {
    String[] features = Stream.of(DType.values()).map(DType::toString).toArray(String[]::new);
    List<Map<String, float[]>> expected = new ArrayList<>();
    List<NDList> copies = new ArrayList<>();
    try (NDManager manager = Djl.newManager()) {
      for (int rank : new int[] {0, 7}) {
        try (Loader loader =
            options(plain)
                .device(device)
                .features(features)
                .rank(rank, 8)
                .remainder(Remainder.EMPTY)
                .build()) {
          Minibatch batch = loader.epoch(0).iterator().next();
          Map<String, float[]> tensors =
              batch.tensors().entrySet().stream()
                  .collect(Collectors.toMap(Map.Entry::getKey, e -> e.getValue().toFloatArray()));
          assertThat(batch.seedCount()).isEqualTo(rank == 0 ? 16 : 0);
          assertThat(BatchArrays.borrow(batch, BatchArraysTest::values))
              .usingRecursiveComparison()
              .isEqualTo(tensors);
          expected.add(tensors);
          copies.add(BatchArrays.copy(batch, manager));
        }
      }
      System.gc();
      assertThat(copies.stream().map(BatchArraysTest::values).toList())
          .usingRecursiveComparison()
          .isEqualTo(expected);
      NDList first = copies.get(0);
      assertThat(first.get("float16").getDataType()).isEqualTo(DataType.FLOAT16);
      assertThat(first.get("bfloat16").getFloat(0, 1))
          .isEqualTo(
              (float) Communities.sample(DType.BFLOAT16, 2L * first.get("nodes").getInt(0) + 1));
    }
  }

  @Test
  void borrowedArraysAreTheBatchsMemoryAndCannotBeKept() {
    try (Loader loader = options(plain).build();
        NDManager outer = Djl.newManager()) {
      Minibatch batch = loader.epoch(0).iterator().next();
      NDArray kept =
          BatchArrays.borrow(
              batch,
              arrays -> {
                assertThat(Memory.addressOf(arrays.get("x").toByteBuffer(true)))
                    .isEqualTo(batch.feature("x").address());
                NDArray view = arrays.get("x").flatten();
                view.attach(outer);
                return view;
              });
      assertThatThrownBy(kept::toFloatArray).hasMessageContaining("released");
    }
  }

  @Test
  void takingTheNextBatchWhileBorrowingIsAnError() {
    try (Loader loader = options(plain).build()) {
      Iterator<Minibatch> batches = loader.epoch(0).iterator();
      Minibatch batch = batches.next();
      assertThatThrownBy(() -> BatchArrays.borrow(batch, arrays -> batches.next()))
          .hasMessageContaining("buffers were given back");
    }
  }

  @Test
  void theMeanOfOnesIsOneWhereANodeHasEdges() {
    try (Loader loader = options(plain).batchSize(100).shuffle(false).build();
        NDManager manager = Djl.newManager()) {
      Minibatch batch = loader.epoch(0).iterator().next();
      NDArray mean = BatchArrays.neighborMean(batch, 0, manager);
      System.gc();
      float[] sums = mean.matMul(manager.ones(new Shape(batch.nodeCount(1), 1))).toFloatArray();
      for (int node = 0; node < 100; node++) {
        assertThat(sums[node]).isEqualTo(node % 50 == 7 ? 0 : 1);
      }
    }
  }

  @Test
  void djlIsOfflineAndUntracked() {
    Djl.newManager().close();
    assertThat(Utils.isOfflineMode()).isTrue();
    assertThat(Utils.getEnvOrSystemProperty("OPT_OUT_TRACKING")).isEqualTo("true");
    assertThat(Djl.jars()).hasSize(4);
  }
}

package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The features are random bits, so they have NaNs, subnormal numbers and values that overflow. */
abstract class CastContract {
  // By the bytes of a row, which give loads of every width.
  private static final Map<Integer, DType> TYPES =
      Map.of(
          6, DType.FLOAT16,
          20, DType.BFLOAT16,
          144, DType.FLOAT16,
          40, DType.BFLOAT16,
          12, DType.FLOAT32,
          160, DType.FLOAT32,
          24, DType.FLOAT64,
          32, DType.FLOAT64,
          8, DType.INT32);

  private final TestGraph graph = TestGraph.random(5, 300, 36);
  private GraphDataset data;

  abstract List<UnaryOperator<LoaderBuilder>> places();

  @BeforeEach
  void writeDataset(@TempDir Path directory) {
    TYPES.keySet().stream()
        .sorted()
        .forEach(bytes -> graph.withFeature(bytes).featureTypes.put("f" + bytes, TYPES.get(bytes)));
    data = graph.write(directory);
  }

  @AfterEach
  void closeDataset() {
    data.close();
  }

  private LoaderBuilder options() {
    return Loader.on(data)
        .device(Device.CPU)
        .batchSize(12)
        .sample(Sampler.neighbor(3, 3))
        .features(graph.featureNames());
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT16", "BFLOAT16"})
  void everyPlaceGivesTheNearestValuesAndTheSameBits(DType target) {
    for (UnaryOperator<LoaderBuilder> place : places()) {
      // The uncast loader fills the same caches as the other.
      try (Loader stored = place.apply(options()).build();
          Loader cast = place.apply(options()).cast(target).build();
          Loader onCpu = options().featuresOn(Placement.CPU).cast(target).build()) {
        Iterator<Minibatch> originals = stored.epoch(0).iterator();
        Iterator<Minibatch> expected = onCpu.epoch(0).iterator();
        for (Minibatch batch : cast.epoch(0)) {
          assertConverted(batch, originals.next(), target);
          assertThat(batch.checksum()).as(cast.plan()).isEqualTo(expected.next().checksum());
        }
        assertThat(expected.hasNext()).isFalse();
      }
    }
  }

  private static void assertConverted(Minibatch batch, Minibatch original, DType target) {
    assertThat(batch.labels().dtype()).isEqualTo(DType.INT64);
    TYPES.forEach(
        (bytes, stored) -> {
          Tensor found = batch.feature("f" + bytes);
          float[] values = original.feature("f" + bytes).toFloatArray();
          for (int i = 0; stored.isFloatingPoint() && i < values.length; i++) {
            values[i] = nearest(values[i], target);
          }
          assertThat(found.dtype()).isEqualTo(stored.isFloatingPoint() ? target : stored);
          assertThat(found.toFloatArray()).as("f" + bytes).isEqualTo(values);
        });
  }

  private static float nearest(float value, DType target) {
    if (target == DType.FLOAT32 || !Float.isFinite(value)) {
      return value;
    }
    boolean half = target == DType.FLOAT16;
    int exponent = Math.max(Math.getExponent(value), half ? -14 : -126);
    double spacing = Math.scalb(1.0, exponent - (half ? 10 : 7));
    double rounded = Math.rint(value / spacing) * spacing;
    return (float)
        (half && Math.abs(rounded) > 65_504
            ? Math.copySign(Double.POSITIVE_INFINITY, rounded)
            : rounded);
  }

  @Test
  void theSpecsSayWhatArrivesAndOtherTargetsAreRefused() {
    assertThat(options().cast(DType.BFLOAT16).tensors())
        .filteredOn(spec -> spec.feature() != null)
        .extracting(TensorSpec::dtype)
        .containsOnly(DType.BFLOAT16, DType.INT32);
    assertThatThrownBy(() -> options().cast(DType.INT32))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("not to int32");
  }
}

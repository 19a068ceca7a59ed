package io.graphfeed.djl;

import static io.graphfeed.djl.Communities.options;
import static io.graphfeed.djl.Communities.trainer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Remainder;
import io.graphfeed.loader.Sampler;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrainerTest extends OnCommunities {
  /** Guessing gives an accuracy of 0.33, an F1 of 0.8, and an error of 816. */
  @ParameterizedTest
  @CsvSource({
    "false, kind, ACCURACY, 0.85, 1",
    "true, kind, ACCURACY, 0.8, 1",
    "false, tags, F1, 0.9, 1",
    "false, price, RMSE, 1, 450"
  })
  void itLearnsFromTheNeighbours(
      boolean types, String task, Metric metric, double low, double high) {
    Training result = trainer(options(types ? typed : plain), task).epochs(12).fit();
    assertThat(result.metric()).isEqualTo(metric);
    assertThat(result.test()).isBetween(low, high);
    assertThat(result.epochs().get(11).loss()).isLessThan(result.epochs().get(0).loss() / 2);
  }

  @Test
  void categoryIndexesAreNoMagnitudes() {
    LoaderBuilder alone = options(typed).features("user/categories").sample(Sampler.neighbor(1));
    assertThat(trainer(alone, "kind").epochs(8).fit().test()).isEqualTo(1);
  }

  @Test
  void ranksWithUnequalAndEmptyBatchesTakeTheStepsOfOneLargeBatch() {
    LoaderBuilder whole = options(plain).sample(Sampler.neighbor(-1, -1)).batchSize(100);
    LoaderBuilder parts = whole.copyFor(plain).batchSize(90);
    Training one = trainer(whole, "kind").dropout(0).epochs(4).fit();
    Training three = trainer(parts, "kind").dropout(0).epochs(4).fit(Collections.nCopies(3, parts));
    assertThat(three.epochs().get(3).totals().batches()).isEqualTo(3);
    assertThat(three.epochs().get(3).totals().seeds()).isEqualTo(Communities.TRAIN);
    assertThat(three.epochs().get(3).loss()).isCloseTo(one.epochs().get(3).loss(), within(1e-5));
    assertThat(three.model().weights()).containsExactly(one.model().weights(), within(1e-4f));
    assertThat(three.test()).isEqualTo(one.test());
  }

  @Test
  void aRemainderThatTheOptionsStateIsKept() {
    LoaderBuilder padded = options(plain).batchSize(40).remainder(Remainder.PAD);
    Training result = trainer(padded, "kind").epochs(1).fit(Collections.nCopies(2, padded));
    assertThat(result.epochs().get(0).totals().seeds()).isEqualTo(160);
  }

  @Test
  void featuresOfAnyTypeGiveOneModelOnAnyDevice() {
    LoaderBuilder halves = options(plain).features("x", "float16").maxBatches(2);
    LoaderBuilder doubles = halves.copyFor(plain).features("float64", "x").device(Device.AUTO);
    assertThat(trainer(halves, "kind").epochs(1).fit().model().weights())
        .isEqualTo(trainer(doubles, "kind").epochs(1).fit().model().weights());
  }

  @Test
  void predictionsAreThoseThatWereScored() {
    Training result = trainer(options(plain), "price").epochs(2).fit();
    double squares = 0;
    try (Loader loader = options(plain).task("price").test().build();
        Predictor predictor = result.model().on(plain)) {
      for (Minibatch batch : loader.epoch(0)) {
        List<Predictor.Prediction> seeds = predictor.predict(batch);
        float[] labels = batch.labels().toFloatArray();
        for (int i = 0; i < labels.length; i++) {
          squares += Math.pow(seeds.get(i).outputs()[0] - labels[i], 2);
        }
        assertThat(seeds.get(0).embedding()).hasSize(16);
      }
    }
    assertThat(Math.sqrt(squares / 100)).isCloseTo(result.test(), within(0.01));
  }

  @Test
  void aPredictorRefusesOtherBatches() {
    GraphSage model = trainer(options(plain), "kind").epochs(1).fit().model();
    try (Loader shallow = options(plain).sample(Sampler.neighbor(3)).build();
        Loader bare = options(plain).features().build();
        Predictor predictor = model.on(plain)) {
      assertThatThrownBy(() -> predictor.predict(shallow.epoch(0).iterator().next()))
          .hasMessageContaining("2 layers");
      assertThatThrownBy(() -> predictor.predict(bare.epoch(0).iterator().next()))
          .hasMessageContaining("the feature 'x'");
    }
    assertThatThrownBy(() -> model.on(typed)).hasMessageContaining("node types");
  }

  @Test
  void aMissingFeatureValueStopsTheRun() {
    assertThatThrownBy(() -> trainer(options(plain).features("broken"), "kind").fit())
        .isInstanceOf(GraphFeedException.class)
        .hasMessageContainingAll("not a finite number at batch 0 of epoch 0", "impute");
  }
}

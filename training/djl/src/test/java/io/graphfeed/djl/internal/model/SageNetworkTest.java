package io.graphfeed.djl.internal.model;

import static io.graphfeed.djl.Communities.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.norm.Dropout;
import ai.djl.training.GradientCollector;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.djl.Djl;
import io.graphfeed.djl.OnCommunities;
import io.graphfeed.loader.Expand;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Sampler;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SageNetworkTest extends OnCommunities {
  @ParameterizedTest
  @CsvSource({
    "false, kind, ALL, false",
    "false, tags, NEW, false",
    "true, price, ALL, false",
    "true, kind, NEW, true"
  })
  void lossAndGradientAreThoseOfTheNaiveModel(
      boolean types, String task, Expand expand, boolean perType) {
    GraphDataset data = types ? typed : plain;
    Sampler sampler = Sampler.neighbor(3, 2, 2).expand(expand);
    // In order, so that the seeds include node 7, which has no in-edge.
    LoaderBuilder options =
        options(data)
            .task(task)
            .shuffle(false)
            .batchSize(9)
            .sample(perType ? sampler.perEdgeType() : sampler);
    ModelShape shape = ModelShape.of(options, 5, data.task(task));
    float[] weights = shape.initialWeights(3);
    double[] exact = IntStream.range(0, weights.length).mapToDouble(i -> weights[i]).toArray();
    try (Loader loader = options.build();
        SageNetwork network = new SageNetwork(shape, data)) {
      Minibatch batch = loader.epoch(0).iterator().next();
      NaiveSage naive = new NaiveSage(data, batch, expand, shape);
      SageNetwork.Backpropagation learned = network.learn(batch, weights, KeyedDropout.NONE);
      double loss = naive.loss(exact);
      assertThat(learned.score().lossSum()).isCloseTo(loss, within(1e-4));
      assertThat(network.evaluate(batch, weights)).isEqualTo(learned.score());
      for (int i = 0; i < weights.length; i++) {
        exact[i] += 1e-8;
        double slope = (naive.loss(exact) - loss) / 1e-8;
        exact[i] = weights[i];
        assertThat((double) learned.gradient()[i])
            .as("weight %d", i)
            .isCloseTo(slope, within(1e-4 * (1 + Math.abs(slope))));
      }
    }
  }

  @Test
  void dropoutKeepsTheMeanAndDiffersByBatchAndLayer() {
    KeyedDropout dropout = new KeyedDropout(0.25, 1);
    try (Loader loader = options(plain).build();
        NDManager manager = Djl.newManager()) {
      NDArray ones = manager.ones(new Shape(333, 101));
      Iterator<Minibatch> batches = loader.epoch(0).iterator();
      Minibatch batch = batches.next();
      NDArray dropped = dropout.apply(ones, batch, 0);
      assertThat(dropped.mean().getFloat()).isCloseTo(1, within(0.02f));
      assertThat(dropped.max().getFloat()).isCloseTo(4 / 3f, within(1e-6f));
      assertThat(dropped.contentEquals(dropout.apply(ones, batch, 0))).isTrue();
      assertThat(dropped.contentEquals(dropout.apply(ones, batch, 1))).isFalse();
      assertThat(dropped.contentEquals(dropout.apply(ones, batches.next(), 0))).isFalse();
    }
  }

  /** Why {@link KeyedDropout} exists: one rank's draws would change the masks of another. */
  @Test
  void djlsDropoutDependsOnWhatOtherThreadsDraw() {
    try (NDManager manager = Djl.newManager()) {
      NDArray ones = manager.ones(new Shape(100));
      Supplier<float[]> draw = () -> Dropout.dropout(ones, 0.5f, true).head().toFloatArray();
      manager.getEngine().setRandomSeed(1);
      float[] alone = draw.get();
      manager.getEngine().setRandomSeed(1);
      assertThat(CompletableFuture.supplyAsync(draw).join()).isEqualTo(alone);
      assertThat(draw.get()).isNotEqualTo(alone);
    }
  }

  /** Why ranks do not use DJL's collector: those of one process learn at the same time. */
  @Test
  void djlCollectsGradientsOnOneThreadOnly() {
    try (NDManager manager = Djl.newManager();
        GradientCollector unused = manager.getEngine().newGradientCollector()) {
      CompletableFuture<?> second =
          CompletableFuture.supplyAsync(
              manager.getEngine()::newGradientCollector, work -> new Thread(work).start());
      assertThatThrownBy(second::join).hasMessageContaining("already collecting");
    }
  }

  @Test
  void adamAgreesWithDjlsWhichCannotResume() {
    float[] weights = {0.5f, -2, 0};
    float[] means = new float[3];
    float[] squares = new float[3];
    try (NDManager manager = Djl.newManager()) {
      NDArray unbroken = manager.create(weights);
      NDArray resumed = manager.create(weights);
      Optimizer whole = djlsAdam(0);
      Optimizer before = djlsAdam(0);
      // The number of steps is all the state that DJL's Adam can be given.
      Optimizer after = djlsAdam(3);
      for (int step = 1; step <= 5; step++) {
        float[] gradient = {step, 0.1f, 3 - step};
        new ResumableAdam(0.1, 0.2).update(weights, means, squares, gradient, step);
        whole.update("weights", unbroken, manager.create(gradient));
        (step <= 3 ? before : after).update("weights", resumed, manager.create(gradient));
      }
      assertThat(weights).containsExactly(unbroken.toFloatArray(), within(1e-4f));
      assertThat(resumed.sub(unbroken).abs().max().getFloat()).isGreaterThan(0.05f);
    }
  }

  private static Optimizer djlsAdam(int stepsTaken) {
    return Optimizer.adam()
        .optLearningRateTracker(Tracker.fixed(0.1f))
        .optWeightDecays(0.2f)
        .optBeginNumUpdate(stepsTaken)
        .build();
  }
}

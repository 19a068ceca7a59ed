package io.graphfeed.loader.internal.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.Seeds;
import io.graphfeed.loader.TensorSpec;
import io.graphfeed.loader.TestGraph;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoaderOptionsTest {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .build();

  private static GraphDataset data;

  private final List<String> notes = new ArrayList<>();

  @BeforeAll
  static void writeAGraph(@TempDir Path directory) {
    data = TestGraph.random(1, 200, 50).withFeature(4).withFeature(8).write(directory);
  }

  @AfterAll
  static void closeIt() {
    data.close();
  }

  private static LoaderOptions parse(String keywords) throws JsonProcessingException {
    return LoaderOptions.ofKeywords(
        JSON.readValue("{" + keywords + "}", new TypeReference<Map<String, Object>>() {}));
  }

  private LoaderBuilder builder(String keywords) throws JsonProcessingException {
    return parse(keywords).builder(data, null, notes::add);
  }

  private static long firstChecksum(LoaderBuilder builder) {
    try (Loader loader = builder.build()) {
      return loader.epoch(0).iterator().next().checksum();
    }
  }

  @Test
  void typedValuesAndTextGiveTheBuildersBatches() throws JsonProcessingException {
    long expected =
        firstChecksum(
            Loader.on(data)
                .sample(Sampler.neighbor(3, 2).withReplacement().fanout("n:e:n", 4, 1))
                .batchSize(16)
                .seed(1L << 40)
                .shuffle(false)
                .features("f8"));
    String typed =
        "fanout: [3, 2], replace: true, type_fanout: {'n:e:n': [4, 1]}, batch_size: 16,"
            + " seed: 1099511627776, shuffle: false, features: ['f8'], features_on: {f8: 'cpu'}";
    String text =
        "fanout: '3,2', replace: 'true', type_fanout: 'n:e:n=4,1', batch_size: '16',"
            + " seed: '1099511627776', shuffle: 'false', features: 'f8', features_on: 'f8=cpu'";
    assertThat(firstChecksum(builder(typed))).isEqualTo(expected);
    assertThat(firstChecksum(builder(text))).isEqualTo(expected);
  }

  @Test
  void theDefaultsAreEveryFeatureAndTheFirstTask() throws JsonProcessingException {
    assertThat(builder("task: null").tensors()).map(TensorSpec::name).contains("f4", "f8");
    assertThat(notes).containsExactly("seeds: the train split of task 'task'");
    assertThat(builder("features: []").tensors()).map(TensorSpec::name).doesNotContain("f4", "f8");
  }

  @Test
  void listedSeedsReplaceTheTasks() throws JsonProcessingException {
    LoaderBuilder builder =
        parse("batch_size: 1").builder(data, Seeds.nodesByRow(3, 4), notes::add);
    assertThat(builder.batchesPerEpoch()).isEqualTo(2);
    assertThat(notes).containsExactly("seeds: as listed, and looked up in task 'task'");
  }

  @Test
  void anOptionThatIsOffOrEmptyConflictsWithNothing() throws JsonProcessingException {
    assertThat(builder("layerwise: true, replace: false, type_fanout: {}").hops()).isOne();
  }

  @Test
  void readsTheCastAndTheGpuReserve() {
    OptionValues given = new OptionValues(Spelling.KEYWORD);
    given.set(FeatureOptions.CAST, "bfloat16");
    given.set(PlacementOptions.GPU_RESERVE, "1.5g");
    assertThat(given.get(FeatureOptions.CAST)).isEqualTo(DType.BFLOAT16);
    assertThat(given.get(PlacementOptions.GPU_RESERVE)).isEqualTo(3L << 29);
  }

  @Test
  void warningsNameTheKeywordThatWasGiven() throws JsonProcessingException {
    LoaderOptions options =
        parse(
            "device: 'cpu', gpu_cache_bytes: 4096, overlap_graph_fetch: true,"
                + " sample_mode: 'sample_neighbor', layer_dependency: true");
    try (Loader loader = options.builder(data, null, notes::add).build()) {
      assertThat(options.ignoredBy(loader))
          .containsExactly(
              "layer_dependency has no effect with sample_mode='sample_neighbor'",
              "gpu_cache_bytes has no effect: batches are made on the CPU",
              "overlap_graph_fetch has no effect: batches are made on the CPU");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          batchsize: 1                          | no option 'batchsize'; did you mean 'batch_size'?
          batch_size: 'many'                    | 'batch_size': 'many' is not an int
          batch_size: 1.5                       | '1.5' is not an int
          batch_size: 4294967297                | '4294967297' is not an int
          task: ['a']                           | '[a]' is not text
          fanout: [1, null]                     | 'fanout' has no value
          replace: 1                            | 'replace' is true or false, not '1'
          device: 'tpu'                         | device is one of auto, cpu, cuda, not 'tpu'
          cast: 'float64'                       | cast is one of float32, float16, bfloat16, not 'float64'
          gpu_reserve: -1                       | 'gpu_reserve': '-1' is not a size
          weighted: true, mask: 'm'             | weighted conflicts with mask
          fixed_negatives: true                 | fixed_negatives needs negatives
          features: [], features_on: 'cpu'      | features=[] conflicts with features_on
          features: 'f4', features_on: 'none'   | features conflicts with features_on='none'
          mode: 'cpu-cpu-cuda', device: 'cpu'   | mode='cpu-cpu-cuda' conflicts with device='cpu'
          as_of: 'yesterday'                    | as_of 'yesterday' is not an integer or
          features: '--batch-size'              | '--batch-size'
          """)
  void aMistakeIsAUsageErrorInPythonsSpelling(String keywords, String message) {
    FailureMessage failure = FailureMessage.of(catchThrowable(() -> builder(keywords).validate()));
    assertThat(failure.error()).contains(message);
    assertThat(failure.usage()).isTrue();
  }

  @Test
  void theLoadersOwnAdviceIsInEachCallersSpelling() {
    Throwable thrown =
        catchThrowable(
            () ->
                InvalidOptionException.requireOrAdvise(false, "give a time with", "asOf", "as-of"));
    assertThat(thrown).hasMessage("give a time with asOf");
    assertThat(FailureMessage.of(thrown).error()).isEqualTo("give a time with as_of");
    assertThat(FailureMessage.of(thrown, Spelling.FLAG).error())
        .isEqualTo("give a time with --as-of");
  }
}

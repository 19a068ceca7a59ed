package io.graphfeed.cli.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.loader.internal.options.LoaderOptions;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

class SamplingFlagsTest {
  private final StringWriter err = new StringWriter();

  /** The flags as {@code load} parses them. */
  private LoaderOptions parse(String flags) {
    CommandSpec spec = OptionFlags.of(LoadOptions.ALL);
    new CommandLine(spec).parseArgs(flags.split(" "));
    return LoadOptions.of(OptionFlags.typed(spec, LoadOptions.ALL), new PrintWriter(err)).loader();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --seed 0                                  | neighbor[3, 2]
          --sample-mode sample_neighbor             | neighbor[3, 2]
          --sample-mode=sample_layer_neighbor       | layerNeighbor[3, 2]
          --walks 10                                | randomWalks(10, 2)[3, 2]
          --walks 4 --walk-length 3                 | randomWalks(4, 3)[3, 2]
          --batch-dependency 1                      | layerNeighbor[3, 2]
          --batch-dependency 64                     | layerNeighbor[3, 2], batch dependency 64
          --layer-dependency                        | layerNeighbor[3, 2], layer dependency
          --layer-dependency --batch-dependency=4   | layerNeighbor[3, 2], layer dependency, batch dependency 4
          --sample-mode sample_layer_neighbor --layer-dependency | layerNeighbor[3, 2], layer dependency
          """)
  void choosesTheSampler(String flags, String sampler) {
    assertThat(parse("--fanout 3,2 " + flags).sampler()).hasToString(sampler);
    assertThat(err.toString()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "--batch-dependency=64, --batch-dependency has",
    "--layer-dependency, --layer-dependency has",
    "--layer-dependency --batch-dependency=2, --batch-dependency and --layer-dependency have"
  })
  void aDependencyOnUniformSamplingIsIgnoredWithOneWarning(String flags, String subject) {
    LoaderOptions parsed = parse("--sample-mode=sample_neighbor " + flags);
    assertThat(parsed.sampler()).hasToString("neighbor[10, 10, 10]");
    assertThat(parsed.sampler().isLayerNeighbor()).isFalse();
    assertThat(err.toString().lines())
        .containsExactly("graphfeed: " + subject + " no effect with --sample-mode sample_neighbor");
  }

  @ParameterizedTest
  @CsvSource({
    "--walk-length 3, --walk-length needs --walks",
    "--walks 3 --layer-dependency, --walks conflicts with --layer-dependency",
    "--walks 3 --sample-mode sample_layer_neighbor, --walks conflicts with --sample-mode",
    "--walks 3 --layerwise, --layerwise conflicts with --walks"
  })
  void refusesFlagsThatDoNotSuitWalks(String flags, String message) {
    assertThatThrownBy(() -> parse(flags)).hasMessageContaining(message);
  }

  @Test
  void refusesWrongValues() {
    assertThatThrownBy(() -> parse("--batch-dependency 0").sampler())
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("1 or more, not 0");
    assertThatThrownBy(() -> parse("--sample-mode labor"))
        .isInstanceOf(ParameterException.class)
        .hasMessageContaining("sample_layer_neighbor");
  }
}

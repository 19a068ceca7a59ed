package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.preprocess.internal.features.codec.Encoded.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.preprocess.internal.features.LabelCodec;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassNamesTest {
  private static final LabelCodec CLASSES = Codecs.classes("y", false);

  @TempDir Path folder;

  private static Encoded fit(LabelCodec codec, String labels) {
    return read(codec, (Object[]) labels.split(" ")).fit();
  }

  @ParameterizedTest
  @CsvSource({
    "True true FALSE false, FALSE True",
    "1 1.0 1.000000000000000000e+01 a, 1 10 a",
    "-1 1, -1 1",
    "-2 -1 0 1, -2 -1 0 1",
    "None Some, None Some"
  })
  void theseAreTheClasses(String labels, String classes) {
    assertThat(((LabelCodec) fit(CLASSES, labels).codec()).classes())
        .containsExactly(classes.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"0 1 -1, -1", "cat -100, -100", "cat NA, NA", "1 2 unknown, unknown"})
  void aClassThatLooksLikeAGapIsRefused(String labels, String gap) {
    assertThatThrownBy(() -> fit(CLASSES, labels))
        .hasMessageContainingAll("--null-in 'y=" + gap + "'", "--null-in 'y='");
  }

  @Test
  void anEarlierDatasetKeepsItsCodes() {
    Encoded labels = fit(CLASSES.knowing(3, List.of("-1", "True", "False")), "true FALSE -1");
    assertThat(labels.values(folder)).containsExactly(1, 2, 0);
    assertThat(((LabelCodec) labels.codec()).classCount()).isEqualTo(3);
  }
}

package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.preprocess.Transform.named;
import static io.graphfeed.preprocess.internal.features.codec.Encoded.read;
import static io.graphfeed.preprocess.internal.features.codec.MemoryRows.NULL_ARRAY;
import static io.graphfeed.preprocess.internal.features.codec.MemoryRows.list;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.features.LabelCodec;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LabelsTest {
  private static final LabelCodec CLASSES = Codecs.classes("y", true);
  private static final LabelCodec ARRAYS = Codecs.multiLabel(List.of("y"), null, false);

  @TempDir Path folder;

  private void assertCodes(Encoded read, int count, List<String> names, double... stored) {
    Encoded labels = read.fit(read.raw().size(), 3, 0);
    assertThat(((LabelCodec) labels.codec()).classCount()).isEqualTo(count);
    assertThat(((LabelCodec) labels.codec()).classes()).isEqualTo(names);
    assertThat(labels.values(folder)).containsExactly(stored);
  }

  @Test
  void smallIntegersKeepTheirValuesAndOthersAreNumbered() {
    assertCodes(read(CLASSES, 99_999, 2), 100_000, List.of(), 99_999, 2);
    assertCodes(read(CLASSES, 100_000, 2), 2, List.of("2", "100000"), 1, 0);
    assertCodes(read(CLASSES, "b", -1, "a", 10), 4, List.of("-1", "10", "a", "b"), 3, 0, 2, 1);
    assertThat(read(CLASSES, "a", null).raw().isAbsent(1)).isTrue();
    assertThatThrownBy(() -> read(CLASSES, IntStream.range(0, 100_001).boxed().toArray()).fit())
        .hasMessage("column y: labels are classes, and it has over 100000 values");
  }

  @Test
  void earlierClassesKeepTheirCodes() {
    LabelCodec named = CLASSES.knowing(2, List.of("z", "m"));
    assertCodes(read(named, "b", "m", 7), 4, List.of("z", "m", "7", "b"), 3, 1, 2);
    LabelCodec integers = CLASSES.knowing(3, List.of());
    assertCodes(read(integers, 1), 3, List.of(), 1);
    assertCodes(read(integers, 5, 1), 6, List.of(), 5, 1);
    assertCodes(read(integers, "a", 2), 4, List.of("0", "1", "2", "a"), 3, 2);
    assertCodes(read(CLASSES, "a").replaying(read(CLASSES, "b").fit()), 2, List.of("b", "a"), 1);
  }

  @Test
  void severalLabelsComeFromListsOrText() {
    Encoded text = read(Codecs.multiLabel(List.of("y"), ";", false), "b;a;b", ";", null);
    assertCodes(text, 2, List.of("a", "b"), 1, 1, 0, 0, 0, 0);
    assertThat(IntStream.range(0, 3).filter(text.raw()::isAbsent)).containsExactly(2);
    assertCodes(read(ARRAYS, list(2, 0), list(), "[1]"), 3, List.of(), 1, 0, 1, 0, 0, 0, 0, 1, 0);
    assertCodes(read(ARRAYS.knowing(1, List.of("z")), list("a")), 2, List.of("z", "a"), 0, 1);
  }

  @Test
  void severalLabelsComeFromZerosAndOnes() {
    assertCodes(read(ARRAYS, list(0, "1.0", true), "1 0 0"), 3, List.of(), 0, 1, 1, 1, 0, 0);
    assertThatThrownBy(() -> read(ARRAYS, list(0, 1, 0, 0), list(0, 2, 0, 1)).fit())
        .hasMessageContaining("one is '2'");
    LabelCodec columns = Codecs.multiLabel(List.of("a", "b"), null, false);
    assertCodes(read(columns, list(1, 0), list(1, null)), 2, List.of(), 1, 0, 0, 0);
    assertThatThrownBy(() -> read(columns, list(1, 2))).hasMessageContaining("2 is not 0 or 1");
    for (LabelCodec codec : List.of(ARRAYS, columns)) {
      assertThatThrownBy(() -> read(codec.knowing(3, List.of()), list(1, 0)).fit())
          .isInstanceOf(InvalidOptionException.class)
          .hasMessageContaining("2 values, but 3");
    }
  }

  @Test
  void aRegressionLabelNeedsAllOfItsValues() {
    LabelCodec codec = Codecs.regression(List.of("y"));
    Encoded y = read(codec, list(16_777_217, -0.5), list(1, NaN), list(null, 1), NULL_ARRAY);
    assertThat(y.values(folder, 0)).containsExactly(16_777_216, -0.5);
    assertThat(IntStream.range(0, 4).filter(y.raw()::isAbsent)).containsExactly(1, 2, 3);
    assertThat(codec.classCount()).isNull();
    assertThatThrownBy(() -> read(codec, 1e300)).hasMessageContaining("finite float32");
  }

  @Test
  void someRowMustHaveALabel() {
    for (LabelCodec codec : List.of(CLASSES, ARRAYS, Codecs.regression(List.of("y")))) {
      assertThatThrownBy(() -> read(codec, null, null).fit())
          .isInstanceOf(BadInputException.class)
          .hasMessage("column y: no row has a label");
    }
  }
}

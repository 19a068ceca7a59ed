package io.graphfeed.preprocess.internal.read.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Spellings;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.text.LineReader;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The path for lines of plain integers must not be told from the general one. */
class PlainLinesTest {
  private static final Configuration CONF = new Configuration();
  private static final String[] ODD = {
    "007", "-3", "0", "00", "x", "1e3", "+1", "é", "1:", "/1", "1º"
  };
  private static final String[] NEWLINES = {"\n", "\r\n", "\r"};

  @TempDir Path temp;

  @ParameterizedTest
  @ValueSource(strings = {",", "\t", " ", ";"})
  void bothPathsGiveWhatWasWritten(String delimiter) throws IOException {
    Random random = new Random(delimiter.hashCode());
    List<String> expected = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    StringBuilder padded = new StringBuilder();
    while (text.length() < 3 * LineReader.BUFFER_BYTES) {
      List<String> cells = List.of(id(random), id(random), digits(random, 18));
      expected.add(cells.get(1) + "/" + cells.get(0) + "/" + cells.get(2) + "/" + cells.get(2));
      String newline = NEWLINES[random.nextInt(3)].repeat(random.nextInt(50) == 0 ? 2 : 1);
      text.append(String.join(delimiter, cells)).append(newline);
      // A trailing space keeps a line off the fast path.
      padded.append(String.join(delimiter, cells)).append(' ').append(newline);
    }
    assertThat(read(text.toString(), Integer.MAX_VALUE)).isEqualTo(expected);
    assertThat(read(text.toString().strip(), 70_001)).isEqualTo(expected);
    assertThat(read(padded.toString(), Integer.MAX_VALUE)).isEqualTo(expected);
  }

  @Test
  void takesPlainLinesAndDeclinesOthers() throws IOException {
    String text = "a\n1234567890123456\t0\r\n1 2 3\n" + "x".repeat(40);
    long[] values = new long[2];
    try (LineReader lines =
        new LineReader(CONF, FileSplit.whole(file(text)), TextOptions.DEFAULTS)) {
      lines.next();
      assertThat(lines.nextIntegers(' ', values)).isTrue();
      assertThat(values).containsExactly(1234567890123456L, 0);
      assertThat(lines.nextIntegers(' ', values)).isFalse();
      lines.next();
      assertThat(lines.number() + ":" + lines.text()).isEqualTo("3:1 2 3");
    }
  }

  @Test
  void aCrlfMayStraddleTheBuffersEnd() throws IOException {
    for (int length = LineReader.BUFFER_BYTES - 3; length <= LineReader.BUFFER_BYTES; length++) {
      FileSplit span = FileSplit.whole(file("x".repeat(length) + "\r\ny"));
      try (LineReader lines = new LineReader(CONF, span, TextOptions.DEFAULTS)) {
        lines.next();
        lines.next();
        assertThat(lines.text()).isEqualTo("y");
      }
    }
  }

  private static String id(Random random) {
    return random.nextInt(20) == 0 ? ODD[random.nextInt(ODD.length)] : digits(random, 21);
  }

  private static String digits(Random random, int most) {
    StringBuilder digits = new StringBuilder().append(1 + random.nextInt(9));
    random.ints(random.nextInt(most), 0, 10).forEach(digits::append);
    return digits.toString();
  }

  private InputFiles.File file(String text) throws IOException {
    Path path = Files.writeString(temp.resolve("t.txt"), text);
    return new InputFiles.File("file:" + path, Files.size(path));
  }

  private List<String> read(String text, int spanBytes) throws IOException {
    InputFiles.File file = file(text);
    TextOptions options = new TextOptions(false, null, "UTF-8", null, null, null, null, null, null);
    List<Field> fields =
        List.of(Field.id("1"), Field.id("0"), Field.numbers(List.of("2")), Field.time("2"));
    List<String> result = new ArrayList<>();
    for (long start = 0; start < file.bytes(); start += spanBytes) {
      try (CsvRows rows =
          new CsvRows(CONF, new FileSplit(file, start, start + spanBytes), options, fields)) {
        result.addAll(Spellings.ofRows(rows, fields));
      }
    }
    return result;
  }
}

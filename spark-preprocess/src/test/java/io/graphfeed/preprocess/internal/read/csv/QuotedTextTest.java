package io.graphfeed.preprocess.internal.read.csv;

import static io.graphfeed.preprocess.internal.read.csv.TextFiles.ENDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.preprocess.Quotes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotedTextTest {
  private TextFiles files;

  @BeforeEach
  void setUp(@TempDir Path temp) {
    files = new TextFiles(temp);
  }

  @ParameterizedTest
  @CsvSource({"DOUBLED,','", "DOUBLED,'\t'", "DOUBLED,' '", "BACKSLASH,','", "BACKSLASH,';'"})
  void anyCellComesBackAsItWasWritten(Quotes quotes, char delimiter) throws IOException {
    Random random = new Random(delimiter);
    String[] pieces = {"a", "é", "\"", "\\", " ", "\n", "#", "" + delimiter};
    StringBuilder text = new StringBuilder();
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 3000; row++) {
      List<String> cells =
          Stream.generate(
                  () ->
                      random
                          .ints(1 + random.nextInt(6), 0, pieces.length)
                          .mapToObj(at -> pieces[at])
                          .collect(Collectors.joining()))
              .limit(2)
              .toList();
      expected.add(String.join("/", cells));
      text.append(
          cells.stream()
              .map(
                  cell ->
                      quotes == Quotes.DOUBLED
                          ? cell.replace("\"", "\"\"")
                          : cell.replace("\\", "\\\\").replace("\"", "\\\""))
              .collect(Collectors.joining("\"" + delimiter + "\"", "\"", "\"\n")));
    }
    assertThat(
            files.read(
                text.toString(),
                ENDS,
                table -> table.quotes(quotes).delimiter(delimiter).header(false).comments(false)))
        .containsExactlyElementsOf(expected);
  }

  @Test
  void sparksEscapesAreKnownByAnEscapedQuote() throws IOException {
    assertThat(files.read("src,dst\n\"The \\\"Big\\\" One\",b\nb,\"a\\\\b, c\"\n", ENDS))
        .containsExactly("The \"Big\" One/b", "b/a\\b, c");
    assertThat(files.read("src,dst\n\"5\\\"\",b\n", ENDS)).containsExactly("5\"/b");
    assertThat(files.read("src,dst\n\"C:\\d\\\",\"b\"\n", ENDS)).containsExactly("C:\\d\\/b");
  }

  @Test
  void backslashesThatCouldBeEitherNeedTheOptionIfTheyAreRead() throws IOException {
    String text = "src,dst\nb,\"a\\\\b, c\"\n";
    assertThatThrownBy(() -> files.read(text, ENDS)).hasMessageContainingAll("line 2", "--quotes");
    assertThat(files.read(text, ENDS, t -> t.quotes(Quotes.DOUBLED)))
        .containsExactly("b/a\\\\b, c");
    assertThat(files.read(text, ENDS, t -> t.quotes(Quotes.BACKSLASH)))
        .containsExactly("b/a\\b, c");
    assertThat(files.read("src,dst,note\n1,2,\"a\\\\b\"\n", ENDS)).containsExactly("1/2");
  }

  @Test
  void linesLikeRowsInsideACellNeedTheOption() throws IOException {
    String text = "src,dst,note\n1,2,\"a\n3,4,b\n5,6,c\"\n";
    assertThatThrownBy(() -> files.read(text, ENDS)).hasMessageContainingAll("line 2", "--quotes");
    assertThat(files.read(text, ENDS, t -> t.quotes(Quotes.DOUBLED))).containsExactly("1/2");
    assertThat(files.read(text, ENDS, t -> t.quotes(Quotes.NONE)))
        .containsExactly("1/2", "3/4", "5/6");
  }

  @Test
  void aCellOrANameMayHaveAnyNumberOfLines() throws IOException {
    String text = "src,dst,\"long\nnote\"\n1,2,\"" + "a \"\"b\"\"\n".repeat(5000) + "\"\n3,4,c\n";
    assertThat(files.read(text, ENDS)).containsExactly("1/2", "3/4");
  }
}

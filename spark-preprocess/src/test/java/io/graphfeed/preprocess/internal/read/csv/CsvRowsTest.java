package io.graphfeed.preprocess.internal.read.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.text.LineReader;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvRowsTest {
  private static final Configuration CONF = new Configuration();
  private static final List<Field> ENDS = List.of(Field.id("0"), Field.id("1"));
  private static final List<Field> NAMED_ENDS = List.of(Field.id("from"), Field.id("to"));
  private static final List<Field> NODE = List.of(Field.id("0"), Field.numbers(List.of("1-2")));

  @TempDir Path temp;
  private TextOptions options = TextOptions.DEFAULTS;

  private InputFiles.File file(String name, byte[] bytes) throws IOException {
    return new InputFiles.File("file:" + Files.write(temp.resolve(name), bytes), bytes.length);
  }

  private List<String> read(String text, List<Field> fields) throws IOException {
    return read(FileSplit.whole(file("t.csv", text.getBytes(UTF_8))), fields);
  }

  private List<String> read(FileSplit span, List<Field> fields) {
    List<String> result = new ArrayList<>();
    Id id = new Id();
    try (CsvRows rows = new CsvRows(CONF, span, options, fields)) {
      while (rows.next()) {
        StringJoiner row = new StringJoiner("/");
        for (int field = 0; field < fields.size(); field++) {
          if (fields.get(field).role() == Field.Role.NUMBERS) {
            rows.numbers(field, into(row));
          } else {
            row.add(rows.id(field, id) ? id.toString() : "?");
          }
        }
        result.add(row.toString());
      }
    }
    return result;
  }

  private static NumberSink into(StringJoiner row) {
    return new NumberSink() {
      @Override
      public String acceptInteger(long value) {
        return acceptReal((double) value);
      }

      @Override
      public String acceptReal(double value) {
        row.add(Double.toString(value));
        return null;
      }
    };
  }

  private void assertBad(String text, List<Field> fields, String... parts) {
    assertThatThrownBy(() -> read(text, fields))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(parts);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,2\n30,4",
        "\uFEFF1,2\r\n30,4\r\n",
        "1,2\r30,4\r",
        "a,b\n1,2\n30,4\n",
        "1;2\n30;4\n",
        "1|2\n30|4\n",
        "1\t2\n30\t4\n",
        "  1   2 \n 30 4  \n",
        "1, 2\n30 ,4\n",
        "\"1\",\"2\"\n\"30\" , \"4\"\n",
        "1,2,\n30,4,\n",
        "\n\n1,2\n\n,\n  \n30,4\n\n",
        "# a, b, c\n% d\n1,2\n#skip this\n30,4\n",
        "Edges of 2024\n\nleft,right\n1,2\n30,4\n",
        "Edges,\n,\nleft,right\n1,2\n30,4\n",
        "sep=;\nleft;right\n1;2\n30;4\n",
        "a,b\n1,2\n\uFEFFa,b\n30,4\n",
        "x,x,x\n1,2,\"p, \"\"q\"\"\"\n30,4,\"two\nlines\"\n",
        "1 2 {'w':1, 'c':2}\n30 4 {'w':1, 'c':2}\n"
      })
  void givesTheCleanFilesRows(String text) throws IOException {
    assertThat(read(text, ENDS)).containsExactly("1/2", "30/4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "from,to\na,b c\n",
        "A title, with a comma\nto,x,from\nb c,,a\n",
        "# Nodes: 2\n# from\tto\na\tb c\n",
        "\"from\" \"to\"\na \"b c\"\n"
      })
  void findsColumnsByName(String text) throws IOException {
    assertThat(read(text, NAMED_ENDS)).containsExactly("a/b c");
  }

  @Test
  void keepsTheSpellingOfIds() throws IOException {
    assertThat(read("007,7\n7,NA\nnull,-0\n\"a\"\"b\",5'10\"\n", ENDS))
        .containsExactly("007/7", "7/NA", "null/-0", "a\"b/5'10\"");
  }

  @Test
  void aHeaderAboveTextIsKnownByItsNamesAndARowByItsRepeats() throws IOException {
    assertThat(read("Source,Target\na,b\n", ENDS)).containsExactly("a/b");
    assertThat(read("from,to\na,b\n", ENDS)).containsExactly("a/b");
    assertThat(read("a,b\nb,a\n", ENDS)).containsExactly("a/b", "b/a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b\nc,d\n", "a,1\n2,3\n4,5\n", "a,b\nc,d\n1,2\n3,4\n5,6\n"})
  void aDoubtfulFirstLineNeedsTheOption(String text) throws IOException {
    assertBad(text, ENDS, "t.csv, line", "--no-header");
    long lines = text.lines().count();
    options = new TextOptions(false, null, "UTF-8", null, null, null, null, null, null);
    assertThat(read(text, ENDS)).hasSize((int) lines);
    options = new TextOptions(true, null, "UTF-8", null, null, null, null, null, null);
    assertThat(read(text, ENDS)).hasSize((int) lines - 1);
  }

  @Test
  void aRowThatStartsWithAMarkNeedsTheOption() throws IOException {
    String text = "1,2\n#tag,3\n";
    assertBad(text, ENDS, "line 2", "--no-comments");
    assertBad("#a,#b\n#b,#a\n", ENDS, "line 1", "--no-comments");
    options = new TextOptions(false, null, "UTF-8", null, false, null, null, null, null);
    assertThat(read(text, ENDS)).containsExactly("1/2", "#tag/3");
    options = new TextOptions(null, null, "UTF-8", null, true, null, null, null, null);
    assertThat(read(text, ENDS)).containsExactly("1/2");
  }

  @Test
  void noRowIsMistakenForATitleOrAComment() throws IOException {
    assertBad("a,b\nfrom,to\nc,d\n", NAMED_ENDS, "line 1", "above the header");
    assertBad("src,dst\nplay,##ing\n##ing,play\n", ENDS, "line 3", "--no-comments");
    assertBad("src,dst,w\na,b,1\n#tag,b\nb,c,2\n", ENDS, "line 3", "--no-comments");
    assertBad("1,2\n2,3 # checked\n3,4\n4,5\n", ENDS, "line 2", "could end in a comment");
    assertThat(read("a b {'w': 1, 'c': 2}\nb a {'w': 1, 'c': 2}\n", ENDS))
        .containsExactly("a/b", "b/a");
    options = new TextOptions(true, null, "UTF-8", null, null, null, null, null, null);
    assertBad("# x,y\na,b\nc,d\n", ENDS, "line 2", "by name");
    assertThat(read("# x,y\n1,2\n", ENDS)).containsExactly("1/2");
    assertThat(read(",label\n0,1\n1,0\n", List.of(Field.id("0"), Field.label("1"))))
        .containsExactly("0/1", "1/0");
  }

  @Test
  void aColumnOfIdsWrittenAsFloatsNeedsTheOption() throws IOException {
    String text = "1,2.0\n2,\n3,1.0\n";
    assertBad(text, ENDS, "column 1", "'2.0'", "--float-ids");
    assertThat(read("1,2.0\n2,2\n", ENDS)).containsExactly("1/2.0", "2/2");
    options = new TextOptions(null, null, "UTF-8", "NA", null, null, null, null, null);
    assertBad("1,2.0\n2,NA\n3,1.0\n", ENDS, "--float-ids");
    options = new TextOptions(null, null, "UTF-8", null, null, null, true, null, null);
    assertThat(read("1,2.000\n", ENDS)).containsExactly("1/2");
    assertThat(read(text, ENDS)).containsExactly("1/2", "2/?", "3/1");
    options = new TextOptions(null, null, "UTF-8", null, null, null, false, null, null);
    assertThat(read(text, ENDS)).containsExactly("1/2.0", "2/?", "3/1.0");
  }

  @Test
  void readsDecimalCommasButDoesNotGuessAtThousands() throws IOException {
    assertThat(read("7;0,5;1,250\n", NODE)).containsExactly("7/0.5/1.25");
    assertBad("7\t1\t1,250\n", NODE, "line 1, column 2", "'1,250'", "--decimal-comma");
    assertBad("7;0,5;1\n8;1.250;1\n", NODE, "line 2, column 1", "'1.250'");
  }

  @Test
  void badRowsNameTheirLine() {
    assertBad(
        "id,a,b\n1,2,3\n\n4,oops,5\n6,7,8\n9,1,2\n",
        NODE,
        "line 4, column 'a'",
        "'oops' is not a number");
    assertBad("1,2,3\n4,,5\n", NODE, "line 2, column 1", "missing");
    assertBad("1,2\n3,4\n5,6,7\n8,9\n", ENDS, "line 3", "3 cells");
    assertBad("1 2 3\n4 5\n6 7 8\n", ENDS, "line 2", "2 cells");
    assertBad("1,2,x\n3,4,\"open\n5,6,y\n7,8,z\"\n", ENDS, "line 2", "never closed");
    assertBad("1,2\n3,4\n5," + "x".repeat(5000) + "\n", ENDS, "line 3", "longer than 4096");
    assertBad("1,2|3\n4,5|6\n", ENDS, "--delimiter");
    assertBad("from,into\n1,2\n", NAMED_ENDS, "no column 'to'", "[from, into]");
    assertBad("from,to,to\n1,2,3\n", NAMED_ENDS, "both named 'to'");
    assertBad("%%MatrixMarket matrix coordinate\n3 3 1\n1 2 1\n", ENDS, "MatrixMarket");
    assertBad("1,2\n" + "9".repeat(LineReader.MAX_BYTES + 5), ENDS, "line 2", "16 MiB");
  }

  @Test
  void otherEncodingsNeedTheOption() throws IOException {
    String text = "1,Zürich\n2,1\n";
    FileSplit latin = FileSplit.whole(file("latin.csv", text.getBytes(ISO_8859_1)));
    FileSplit wide = FileSplit.whole(file("wide.csv", text.getBytes(UTF_16)));
    options = new TextOptions(false, null, "UTF-8", null, null, null, null, null, null);
    assertThatThrownBy(() -> read(latin, ENDS)).hasMessageContainingAll("line 1", "--encoding");
    assertThatThrownBy(() -> read(wide, ENDS)).hasMessageContaining("--encoding UTF-16");
    options = new TextOptions(false, null, "ISO-8859-1", null, null, null, null, null, null);
    assertThat(read(latin, ENDS)).containsExactly("1/Zürich", "2/1");
    options = new TextOptions(false, null, "UTF-16", null, null, null, null, null, null);
    assertThat(read(wide, ENDS)).containsExactly("1/Zürich", "2/1");
  }

  @Test
  void readsGzipAndRefusesItCutShort() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write("1,2\n".repeat(5000).getBytes(UTF_8));
    }
    assertThat(read(FileSplit.whole(file("t.gz", packed.toByteArray())), ENDS)).hasSize(5000);
    FileSplit cut = FileSplit.whole(file("cut.gz", Arrays.copyOf(packed.toByteArray(), 40)));
    assertThatThrownBy(() -> read(cut, ENDS)).hasMessageContainingAll("cut.gz", "cannot read");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void spansOfAnySizeGiveEachRowOnce(String newline) throws IOException {
    String text = "\uFEFF# c\nleft,right\n1,22\n\n333,4\n5,6\n77,888".replace("\n", newline);
    InputFiles.File file = file("t.csv", text.getBytes(UTF_8));
    for (int size = 1; size < file.bytes(); size += 1 + size / 8) {
      List<String> rows = new ArrayList<>();
      for (long start = 0; start < file.bytes(); start += size) {
        rows.addAll(read(new FileSplit(file, start, start + size), ENDS));
      }
      assertThat(rows).as("spans of %d", size).containsExactly("1/22", "333/4", "5/6", "77/888");
    }
  }
}

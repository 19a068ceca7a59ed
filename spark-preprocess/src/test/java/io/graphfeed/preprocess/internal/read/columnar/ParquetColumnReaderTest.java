package io.graphfeed.preprocess.internal.read.columnar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesWriter;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages that Spark does not write, but other programs do. */
class ParquetColumnReaderTest {
  private static final ColumnDescriptor LIST =
      MessageTypeParser.parseMessageType(
              "message m { optional group a (LIST) { repeated group list { optional int32 element; } } }")
          .getColumns()
          .get(0);

  private static BytesInput levels(Encoding encoding, int most, int[] levels) {
    ValuesWriter out =
        encoding == Encoding.RLE
            ? new RunLengthBitPackingHybridValuesWriter(
                most == 1 ? 1 : 2, 64, 64, new HeapByteBufferAllocator())
            : new ByteBitPackingValuesWriter(most, Packer.BIG_ENDIAN);
    Arrays.stream(levels).forEach(out::writeInteger);
    return out.getBytes();
  }

  private static DataPage page(
      Encoding encoding, int[] repetitions, int[] definitions, int... values) {
    List<BytesInput> parts =
        new ArrayList<>(
            List.of(levels(encoding, 1, repetitions), levels(encoding, 3, definitions)));
    Arrays.stream(values).forEach(value -> parts.add(BytesInput.fromInt(value)));
    BytesInput bytes = BytesInput.concat(parts);
    return new DataPageV1(
        bytes, repetitions.length, (int) bytes.size(), null, encoding, encoding, Encoding.PLAIN);
  }

  private static ParquetColumnReader reader(DataPage... pages) throws IOException {
    Deque<DataPage> left = new ArrayDeque<>(List.of(pages));
    return new ParquetColumnReader(
        LIST,
        new PageReader() {
          @Override
          public DictionaryPage readDictionaryPage() {
            return null;
          }

          @Override
          public long getTotalValueCount() {
            return Arrays.stream(pages).mapToLong(DataPage::getValueCount).sum();
          }

          @Override
          public DataPage readPage() {
            return left.poll();
          }
        });
  }

  private static String next(ParquetColumnReader reader) throws IOException {
    reader.next();
    return reader.isNull
        ? "null"
        : IntStream.range(0, reader.elements())
            .mapToObj(i -> reader.nullElements.get(i) ? "?" : "" + reader.bits(i))
            .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"RLE", "BIT_PACKED"})
  void aListMayGoOnOverSeveralPages(Encoding levels) throws IOException {
    ParquetColumnReader reader =
        reader(
            page(levels, new int[] {0, 0, 0, 1}, new int[] {0, 1, 3, 2}, -1),
            page(levels, new int[] {1, 1}, new int[] {3, 3}, 2, 3),
            page(levels, new int[] {1, 0}, new int[] {3, 3}, 4, 5),
            page(levels, new int[] {0}, new int[] {2}));
    for (String expected : List.of("null", "", "-1 ? 2 3 4", "5", "?")) {
      assertThat(next(reader)).isEqualTo(expected);
    }
    assertThatThrownBy(reader::next).hasMessageContaining("fewer rows");
  }

  @Test
  void aPageThatLacksValuesIsRefused() throws IOException {
    ParquetColumnReader reader = reader(page(Encoding.RLE, new int[] {0, 1}, new int[] {3, 3}, 7));
    assertThatThrownBy(reader::next).hasMessageContaining("fewer values");
  }
}

package io.graphfeed.preprocess.internal.read.columnar;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesReader;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.jspecify.annotations.Nullable;

/**
 * One data page of a Parquet column, as a byte for each level and its values in the plain encoding.
 * Parquet's library decodes the other encodings. It is reused for the column's later pages.
 */
final class PlainPage {
  private final ColumnDescriptor column;
  private final PageReader pages;
  private final @Nullable Dictionary dictionary;
  private final ValueColumn decoded = new ValueColumn();
  byte[] repetitions = {};
  byte[] definitions = {};
  int count;

  /** The values that are not null. */
  ByteBuffer values = ByteBuffer.allocate(0);

  PlainPage(ColumnDescriptor column, PageReader pages) throws IOException {
    this.column = column;
    this.pages = pages;
    DictionaryPage first = pages.readDictionaryPage();
    dictionary = first == null ? null : first.getEncoding().initDictionary(column, first);
  }

  /** False after the last page. */
  boolean next() throws IOException {
    DataPage page = pages.readPage();
    count = page == null ? 0 : page.getValueCount();
    if (count > pages.getTotalValueCount()) {
      throw new IOException("a page has more values than its column");
    }
    if (repetitions.length < count) {
      repetitions = new byte[count];
      definitions = new byte[count];
    }
    if (page instanceof DataPageV1 first) {
      ByteBuffer in = bufferOf(first.getBytes());
      readLevels(in, first.getRlEncoding(), column.getMaxRepetitionLevel(), repetitions);
      readLevels(in, first.getDlEncoding(), column.getMaxDefinitionLevel(), definitions);
      readValues(in, first.getValueEncoding());
    } else if (page instanceof DataPageV2 second) {
      readRuns(bufferOf(second.getRepetitionLevels()), column.getMaxRepetitionLevel(), repetitions);
      readRuns(bufferOf(second.getDefinitionLevels()), column.getMaxDefinitionLevel(), definitions);
      readValues(bufferOf(second.getData()), second.getDataEncoding());
    }
    return page != null;
  }

  @SuppressWarnings("deprecation") // Spark 3.5's Parquet library has nothing newer.
  private static ByteBuffer bufferOf(BytesInput bytes) throws IOException {
    return bytes.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  private void readLevels(ByteBuffer in, Encoding encoding, int most, byte[] out)
      throws IOException {
    if (most > 0 && encoding == Encoding.RLE) {
      int bytes = in.getInt();
      readRuns(in.slice(in.position(), bytes), most, out);
      in.position(in.position() + bytes);
    } else if (most > 0) {
      // The oldest files pack each level from the highest bit down.
      ByteBufferInputStream rest = ByteBufferInputStream.wrap(in);
      ValuesReader levels = new ByteBitPackingValuesReader(most, Packer.BIG_ENDIAN);
      levels.initFromPage(count, rest);
      for (int i = 0; i < count; i++) {
        out[i] = (byte) levels.readInteger();
      }
      in.position(in.limit() - rest.available());
    }
  }

  /** A run repeats one level, or packs groups of eight. The library gives them only one by one. */
  private void readRuns(ByteBuffer in, int most, byte[] out) {
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(most);
    for (int done = 0; most > 0 && done < count; ) {
      long header = 0;
      for (int shift = 0, next = -1; next < 0; shift += 7) {
        next = in.get();
        header |= (next & 0x7FL) << shift;
      }
      if ((header & 1) == 0) {
        int end = (int) Math.min(count, done + (header >>> 1));
        Arrays.fill(out, done, end, in.get());
        done = end;
      } else {
        done = unpack(in, header >>> 1, bits, out, done);
      }
    }
  }

  private int unpack(ByteBuffer in, long groups, int bits, byte[] out, int first) {
    int done = first;
    for (long group = 0; group < groups && done < count; group++) {
      int end = Math.min(count, done + Byte.SIZE);
      long packed = 0;
      for (int i = 0; i * Byte.SIZE < (end - done) * bits; i++) {
        packed |= (in.get() & 0xFFL) << (Byte.SIZE * i);
      }
      for (; done < end; packed >>>= bits) {
        out[done++] = (byte) (packed & ((1 << bits) - 1));
      }
    }
    return done;
  }

  private void readValues(ByteBuffer in, Encoding encoding) throws IOException {
    values = in;
    if (encoding == Encoding.PLAIN) {
      return;
    }
    int present = 0;
    for (int i = 0; i < count; i++) {
      present += definitions[i] == column.getMaxDefinitionLevel() ? 1 : 0;
    }
    ValuesReader reader =
        encoding.usesDictionary()
            ? encoding.getDictionaryBasedValuesReader(column, ValuesType.VALUES, dictionary)
            : encoding.getValuesReader(column, ValuesType.VALUES);
    reader.initFromPage(count, ByteBufferInputStream.wrap(in));
    decoded.truncate(0);
    for (int i = 0; i < present; i++) {
      decode(reader);
    }
    values =
        ByteBuffer.wrap(decoded.bytes(), 0, decoded.byteCount()).order(ByteOrder.LITTLE_ENDIAN);
  }

  private void decode(ValuesReader reader) {
    switch (column.getPrimitiveType().getPrimitiveTypeName()) {
      case INT32 -> ElementBytes.putBits(DType.INT32, reader.readInteger(), decoded);
      case INT64 -> ElementBytes.putBits(DType.INT64, reader.readLong(), decoded);
      case FLOAT ->
          ElementBytes.putBits(DType.INT32, Float.floatToRawIntBits(reader.readFloat()), decoded);
      case DOUBLE ->
          ElementBytes.putBits(
              DType.INT64, Double.doubleToRawLongBits(reader.readDouble()), decoded);
      default -> {
        ByteBuffer text = reader.readBytes().toByteBuffer();
        ElementBytes.putBits(DType.INT32, text.remaining(), decoded);
        int at = decoded.extend(text.remaining());
        text.get(decoded.bytes(), at, text.remaining());
      }
    }
  }
}

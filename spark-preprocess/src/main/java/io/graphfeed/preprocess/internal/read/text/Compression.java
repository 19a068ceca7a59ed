package io.graphfeed.preprocess.internal.read.text;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import net.jpountz.lz4.LZ4Factory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyFramedInputStream;

/**
 * Finds a file's decoder. Hadoop's own for bzip2, Snappy and LZ4 take damage for the end of the
 * file, and its zstd needs a native library.
 */
final class Compression {
  interface Decoder {
    InputStream open(InputStream packed) throws IOException;
  }

  /** {@code start} matches the first bytes, in hexadecimal. */
  private record Signed(Pattern start, Decoder decoder) {
    Signed(String start, Decoder decoder) {
      this(Pattern.compile(start), in -> decoder.open(new BufferedInputStream(in, 1 << 16)));
    }
  }

  private static final int START_BYTES = 10;

  private static final List<Signed> SIGNED =
      List.of(
          new Signed("1f8b", in -> new GzipCompressorInputStream(in, true)),
          new Signed("425a683.(314159|177245)", in -> new BZip2CompressorInputStream(in, true)),
          new Signed("28b52ffd|502a4d18", ZstdInputStreamNoFinalizer::new),
          new Signed("04224d18", in -> new FramedLZ4CompressorInputStream(in, true)),
          new Signed("ff060000734e61507059", SnappyFramedInputStream::new));

  private Compression() {}

  /** By the file's first bytes, which it reads, or else by its name. Null for plain text. */
  static @Nullable Decoder of(Configuration conf, String path, InputStream raw) throws IOException {
    String start = HexFormat.of().formatHex(raw.readNBytes(START_BYTES));
    for (Signed signed : SIGNED) {
      if (signed.start.matcher(start).lookingAt()) {
        return signed.decoder;
      }
    }
    if (start.isEmpty()) {
      return null;
    }
    if (path.endsWith(".snappy")) {
      return in -> new HadoopBlockInputStream(in, Compression::snappy);
    }
    if (path.endsWith(".lz4")) {
      return in ->
          new HadoopBlockInputStream(in, LZ4Factory.safeInstance().safeDecompressor()::decompress);
    }
    if (path.matches(".*\\.(gz|bz2|zstd?|sz)")) {
      throw new IOException("it does not start as its extension says; is it damaged, or misnamed?");
    }
    CompressionCodec codec = new CompressionCodecFactory(conf).getCodec(new Path(path));
    return codec == null ? null : codec::createInputStream;
  }

  private static byte[] snappy(byte[] packed, int mostBytes) throws IOException {
    int bytes = Snappy.uncompressedLength(packed);
    if (bytes < 0 || bytes > mostBytes) {
      throw new IOException("it is damaged");
    }
    return Snappy.uncompress(packed);
  }
}

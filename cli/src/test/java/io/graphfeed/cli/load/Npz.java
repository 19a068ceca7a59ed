package io.graphfeed.cli.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.format.NpyHeader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** A dumped batch's files, by their keys. */
record Npz(Map<String, byte[]> entries) {
  static Npz read(Path file) throws IOException {
    Map<String, byte[]> entries = new LinkedHashMap<>();
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(file))) {
      for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
        entries.put(entry.getName().replaceFirst("\\.npy$", ""), zip.readAllBytes());
      }
    }
    return new Npz(entries);
  }

  private ByteBuffer data(String key) {
    return ByteBuffer.wrap(requireNonNull(entries.get(key), key))
        .order(ByteOrder.LITTLE_ENDIAN)
        .position(NpyHeader.PADDED_BYTES);
  }

  int[] ints(String key) {
    IntBuffer data = data(key).asIntBuffer();
    return IntStream.range(0, data.remaining()).map(data::get).toArray();
  }

  long[] longs(String key) {
    LongBuffer data = data(key).asLongBuffer();
    return IntStream.range(0, data.remaining()).mapToLong(data::get).toArray();
  }

  List<String> strings(String key) {
    ByteBuffer data = data(key);
    Matcher descr = Pattern.compile("'<U(\\d+)'").matcher(new String(data.array(), ISO_8859_1));
    int bytes =
        Integer.BYTES * Integer.parseInt(descr.results().findFirst().orElseThrow().group(1));
    return IntStream.range(0, data.remaining() / bytes)
        .mapToObj(i -> data.slice(data.position() + i * bytes, bytes))
        .map(cell -> Charset.forName("UTF-32LE").decode(cell).toString().replace("\0", ""))
        .toList();
  }
}

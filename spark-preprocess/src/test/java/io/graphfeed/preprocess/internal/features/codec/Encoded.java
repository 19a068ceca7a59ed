package io.graphfeed.preprocess.internal.features.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.NpyHeader;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.preprocess.Feature;
import io.graphfeed.preprocess.Transform;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.CodecState;
import io.graphfeed.preprocess.internal.features.Fit;
import io.graphfeed.preprocess.internal.features.LabelCodec;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Takes a codec through the stages that a job does, without Spark. */
record Encoded(Codec codec, ValueColumn raw) {
  static Feature feature(Transform... transforms) {
    return Feature.of("x", "a").transform(transforms);
  }

  static Encoded read(Feature feature, Object... rows) {
    return read(Codecs.feature(feature), rows);
  }

  static Encoded read(Codec codec, Object... values) {
    ValueColumn raw = new ValueColumn();
    Codec.Reader reader = shipped(codec).reader();
    int width = Codec.ANY_WIDTH;
    for (MemoryRows rows = new MemoryRows(Arrays.asList(values)); rows.next(); ) {
      width = Math.max(width, reader.read(rows, 0, raw));
    }
    return new Encoded(codec.withWidth(width), shipped(raw));
  }

  Encoded fit() {
    return fit(raw.size(), 1, 0);
  }

  /** Fits on the first rows, dealt at random to parts that are merged in a random order. */
  Encoded fit(int rows, int partCount, long seed) {
    Random random = new Random(seed);
    List<Integer> order = new ArrayList<>(IntStream.range(0, rows).boxed().toList());
    Codec current = codec;
    while (current.nextFit() != null) {
      List<Fit> parts = new ArrayList<>();
      while (parts.size() < partCount) {
        parts.add(current.nextFit());
      }
      Collections.shuffle(order, random);
      order.forEach(row -> parts.get(random.nextInt(partCount)).add(raw, row));
      while (parts.size() > 1) {
        Fit other = parts.remove(random.nextInt(parts.size()));
        int into = random.nextInt(parts.size());
        parts.set(into, parts.get(into).merge(other));
      }
      current = shipped(current.fitted(shipped(parts.get(0))));
    }
    return new Encoded(current, raw);
  }

  /** Takes the other's classes, or its state by way of JSON, as a manifest carries them. */
  Encoded replaying(Encoded earlier) {
    if (codec instanceof LabelCodec label && earlier.codec instanceof LabelCodec known) {
      return new Encoded(label.knowing(known.classCount(), known.classes()), raw);
    }
    try {
      ObjectMapper json = new ObjectMapper();
      String text = json.valueToTree(earlier.codec.state()).toPrettyString();
      Map<String, Object> state = json.readValue(text, new TypeReference<>() {});
      return new Encoded(codec.replaying(state), raw);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  double[] statistic(String name) {
    return CodecState.list(codec.state(), name).stream().mapToDouble(CodecState::number).toArray();
  }

  /** The stored bytes of these rows, or of all. */
  ByteBuffer bytes(Path folder, int... chosen) {
    assertThat(codec.nextFit()).isNull();
    int[] rows = chosen.length > 0 ? chosen : IntStream.range(0, raw.size()).toArray();
    long[] shape =
        LongStream.concat(LongStream.of(rows.length), LongStream.of(codec.rowShape())).toArray();
    try (DatasetWriter writer = DatasetWriter.begin(folder, true)) {
      ArrayTarget target = writer.taskArray(Split.TRAIN, "labels", codec.dtype(), shape);
      int half = rows.length / 2;
      codec.write(raw, Arrays.copyOfRange(rows, half, rows.length), target, half);
      codec.write(raw, Arrays.copyOf(rows, half), target, 0);
      ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(folder.resolve(target.entry().path())));
      return file.position(NpyHeader.PADDED_BYTES).slice().order(ByteOrder.LITTLE_ENDIAN);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The stored values, row after row. A 16-bit float gives its bits. */
  double[] values(Path folder, int... rows) {
    ByteBuffer bytes = bytes(folder, rows);
    double[] values = new double[bytes.remaining() / codec.dtype().bytes()];
    Arrays.setAll(
        values,
        i ->
            switch (codec.dtype()) {
              case FLOAT32 -> bytes.getFloat();
              case FLOAT64 -> bytes.getDouble();
              case INT64 -> (double) bytes.getLong();
              case INT32 -> bytes.getInt();
              case INT16 -> bytes.getShort();
              case INT8, BOOL -> bytes.get();
              case UINT8 -> bytes.get() & 0xFF;
              default -> bytes.getChar();
            });
    return values;
  }

  @SuppressWarnings({"unchecked", "BanSerializableRead"})
  static <T> T shipped(T value) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(value);
      }
      return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}

package io.graphfeed.dataset.internal.format;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The place of an array's elements in a file, with their type and shape.
 *
 * @param range a check of ids that native code will use as indexes, if graphfeed did not write them
 */
public record ArrayRegion(
    CheckedFile file, DType dtype, long[] shape, long dataOffset, @Nullable IdRangeCheck range)
    implements ArraySource {

  /** Throws unless the file's header and size agree with the manifest's entry. */
  public static ArrayRegion ofPaddedNpy(CheckedFile file, Manifest.Array entry) {
    NpyHeader wanted = NpyHeader.padded(entry.dtype(), entry.shape());
    NpyHeader found = file.npyHeader();
    if (found.dtype() != wanted.dtype().stored()
        || !Arrays.equals(found.shape(), wanted.shape())
        || found.fortranOrder()
        || found.dataOffset() != wanted.dataOffset()
        || file.bytes() != wanted.dataOffset() + wanted.dataBytes()) {
      throw DatasetException.damaged(
          file.path(),
          "it holds %s in %d bytes, but the manifest says %s"
              .formatted(found.describe(), file.bytes(), wanted.describe()));
    }
    return new ArrayRegion(file, entry.dtype(), entry.shape(), wanted.dataOffset(), null);
  }

  /** For a file that is not here yet. Its checksums will vouch for the header. */
  public static ArrayRegion ofUnreadNpy(CheckedFile file, Manifest.Array entry) {
    NpyHeader wanted = NpyHeader.padded(entry.dtype(), entry.shape());
    if (file.bytes() != wanted.dataOffset() + wanted.dataBytes()) {
      throw new DatasetException(
          DatasetException.Kind.DAMAGED,
          entry.path(),
          "it has %d bytes, but the manifest says %s".formatted(file.bytes(), wanted.describe()));
    }
    return new ArrayRegion(file, entry.dtype(), entry.shape(), wanted.dataOffset(), null);
  }

  /** A file as {@code numpy.save} writes it. Throws unless its rows can be read in place. */
  public static ArrayRegion ofPlainNpy(Path path) {
    long bytes = path.toFile().length();
    NpyHeader header = CheckedFile.unchecked(path, bytes, 0).npyHeader();
    if (header.fortranOrder()) {
      throw DatasetException.damaged(
          path, "it is in Fortran order; save it again through numpy.ascontiguousarray");
    }
    if (bytes != header.dataOffset() + header.dataBytes()) {
      throw DatasetException.damaged(
          path,
          "the file has %d bytes, but %s takes %d"
              .formatted(bytes, header.describe(), header.dataOffset() + header.dataBytes()));
    }
    CheckedFile file = CheckedFile.unchecked(path, bytes, header.dataOffset());
    return new ArrayRegion(file, header.dtype(), header.shape(), header.dataOffset(), null);
  }

  /** The same array, whose entries must be below these limits, one for each column. */
  public ArrayRegion below(String what, long... limits) {
    return new ArrayRegion(
        file, dtype, shape, dataOffset, new IdRangeCheck(file.path(), dtype, what, limits));
  }

  @Override
  public NpyHeader layout() {
    return NpyHeader.padded(dtype, shape);
  }

  /** No chunk reaches the sink with an id out of range. */
  @Override
  public void read(ObjLongConsumer<ByteBuffer> sink) {
    file.read(
        dataOffset,
        layout().dataBytes(),
        (chunk, offset) -> {
          if (range != null) {
            range.accept(chunk, offset);
          }
          sink.accept(chunk, offset);
        });
  }

  public void verify() {
    if (range == null) {
      file.verify();
    } else {
      read((chunk, offset) -> {});
    }
  }
}

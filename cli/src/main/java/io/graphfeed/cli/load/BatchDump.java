package io.graphfeed.cli.load;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.graphfeed.cli.output.Output;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.internal.views.ExtraView;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes batches as files that {@code numpy.load} opens. */
record BatchDump(String directory, List<ExtraView> views) implements Serializable {
  static BatchDump into(Path directory, List<ExtraView> views) {
    try {
      return new BatchDump(
          Files.createDirectories(directory.toAbsolutePath()).toString(), List.copyOf(views));
    } catch (IOException e) {
      throw new GraphFeedException("cannot create the folder " + directory + ": " + e, e);
    }
  }

  // A task's attempts write the same bytes, so one that is killed does no harm unless it truncates.
  void write(Minibatch batch, long index) {
    Path file = Path.of(directory, Output.format("batch-%05d.npz", index));
    Map<String, NpyContent> arrays = DumpedArrays.of(batch, views);
    try (FileChannel channel = FileChannel.open(file, CREATE, WRITE);
        ZipOutputStream zip =
            new ZipOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)))) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, NpyContent> named : arrays.entrySet()) {
        ZipEntry entry = new ZipEntry(NpzEntryNames.of(named.getKey(), arrays.keySet()));
        // Equal batches give equal files.
        entry.setTime(0);
        zip.putNextEntry(entry);
        named.getValue().writeTo(zip);
      }
      zip.finish();
      zip.flush();
      channel.truncate(channel.position());
    } catch (IOException e) {
      throw new GraphFeedException("cannot write " + file + ": " + e, e);
    }
  }
}

package io.graphfeed.cli.load;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.graphfeed.cli.output.Output;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Tensor;
import io.graphfeed.loader.internal.views.BatchViews;
import io.graphfeed.loader.internal.views.ExtraView;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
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

  // Truncates last: a retried task writes the same bytes, so a killed attempt then does no harm.
  void write(Minibatch batch, long index) {
    Path file = Path.of(directory, Output.format("batch-%05d.npz", index));
    Map<String, NpyContent> arrays = arraysOf(batch);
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

  private Map<String, NpyContent> arraysOf(Minibatch batch) {
    Map<String, Tensor> tensors = batch.tensors();
    BatchViews named =
        new BatchViews(
            views, tensors.keySet(), batch.nodeTypeNames(), batch.edgeTypeNames(), batch.hops());
    ByteBuffer chunk = ByteBuffer.allocateDirect(1 << 16);
    Map<String, NpyContent> all = new LinkedHashMap<>();
    tensors.forEach((name, tensor) -> all.put(name, NpyContent.of(tensor, chunk)));
    named.destinations.forEach(
        (name, view) -> all.put(name, NpyContent.of(view.apply(batch), chunk)));
    named.originalIds.forEach((name, view) -> all.put(name, NpyContent.of(view.apply(batch))));
    if (views.contains(ExtraView.ORIGINAL_IDS)) {
      EdgeIdViews.of(batch, tensors.keySet())
          .forEach((name, ids) -> all.put(named.free(name), ids));
    }
    return all;
  }
}

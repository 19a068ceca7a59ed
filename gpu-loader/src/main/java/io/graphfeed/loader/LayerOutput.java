package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.format.NpyHeader;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.loader.internal.attach.AttachedFeature;
import io.graphfeed.loader.internal.attach.LayerFile;
import io.graphfeed.loader.internal.graph.TypeChoice;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * A layer's result for the nodes of one type: a {@code .npy} file that is filled batch by batch.
 *
 * <pre>{@code
 * LayerOutput hidden = LayerOutput.create(data, file, DType.FLOAT32, 64);
 * try (Loader loader = Loader.on(data).layerwise().features("feat").build()) {
 *   for (Minibatch batch : loader.epoch(0)) hidden.write(batch, firstLayer(batch));
 * }
 * LoaderBuilder second = Loader.on(data).layerwise().attach("hidden", hidden);
 * }</pre>
 *
 * <p>Any threads may write at once, and so may processes that share the file system and have a
 * serialized copy or {@link #join} it. Writing a row again replaces it. It holds no resources.
 */
public final class LayerOutput implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MAX_WIDTH = 1 << 24;

  private final String runId;
  private final String type;
  private final long firstNode;
  private final LayerFile file;

  private LayerOutput(GraphDataset dataset, String nodeType, Path path, DType dtype, int width) {
    require(width > 0 && width <= MAX_WIDTH, "the width is 1 to %d, not %d", MAX_WIDTH, width);
    this.runId = dataset.runId();
    this.type = nodeType;
    this.firstNode = dataset.nodeOffset(nodeType);
    long rows = requireNonNull(dataset.nodeTypes().get(nodeType));
    this.file =
        new LayerFile(path.toAbsolutePath().toString(), NpyHeader.padded(dtype, rows, width));
  }

  /** For a dataset with one node type. */
  public static LayerOutput create(GraphDataset dataset, Path file, DType dtype, int width) {
    return create(dataset, TypeChoice.choose(dataset, false, null), file, dtype, width);
  }

  /** Starts an output with {@code width} values per node, and deletes any earlier file. */
  public static LayerOutput create(
      GraphDataset dataset, String nodeType, Path file, DType dtype, int width) {
    LayerOutput output = new LayerOutput(dataset, nodeType, file, dtype, width);
    output.file.create();
    return output;
  }

  /** The unfinished output that another process created with the same arguments. */
  public static LayerOutput join(
      GraphDataset dataset, String nodeType, Path file, DType dtype, int width) {
    LayerOutput output = new LayerOutput(dataset, nodeType, file, dtype, width);
    output.file.checkCreated();
    return output;
  }

  /** Takes a row for each of the batch's seeds of this type, in order, for a float32 output. */
  public void write(Minibatch batch, float[] values) {
    DType dtype = file.header().dtype();
    require(dtype == DType.FLOAT32, "the output is %s; give its bytes, not floats", dtype);
    write(
        batch,
        (long) values.length * Float.BYTES,
        host ->
            host.view(0, values.length * Float.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asFloatBuffer()
                .put(values));
  }

  /** The same, from the buffer's remaining bytes, little-endian. Its position does not move. */
  public void write(Minibatch batch, ByteBuffer values) {
    file.write(rows(batch, values.remaining()), values);
  }

  /**
   * The same, from an address like a {@link Tensor}'s: on the batch's GPU if it has one, or else on
   * the host. It waits for CUDA's default stream; synchronize a non-blocking stream first.
   */
  public void write(Minibatch batch, long address, long bytes) {
    require(address != 0 || bytes == 0, "the output's address is null");
    write(batch, bytes, host -> batch.copyToHost(address, host.address(), bytes));
  }

  private void write(Minibatch batch, long bytes, Consumer<HostBuffer> fill) {
    long[] rows = rows(batch, bytes);
    try (HostBuffer host = new HostBuffer(bytes)) {
      fill.accept(host);
      file.write(rows, host.view(0, (int) bytes));
    }
  }

  private long[] rows(Minibatch batch, long bytes) {
    require(batch.dataset().runId().equals(runId), "the batch is of another dataset");
    Tensor seeds = batch.seeds();
    require(seeds.shape().length == 1, "an output has a row per node, but the seeds are edges");
    NpyHeader header = file.header();
    long[] rows =
        Arrays.stream(seeds.toLongArray())
            .map(node -> node - firstNode)
            .filter(row -> row >= 0 && row < header.shape()[0])
            .toArray();
    long wanted = rows.length * header.rowBytes();
    require(
        bytes == wanted,
        "the batch has %d seeds of type '%s', whose rows of %d %s take %d bytes, not %d",
        rows.length,
        type,
        header.shape()[1],
        header.dtype(),
        wanted,
        bytes);
    require(bytes <= Integer.MAX_VALUE, "a batch's output is under 2 GiB; lower the batch size");
    return rows;
  }

  /**
   * Gives the file its name. One process calls it, once all have written; calling it again does
   * nothing.
   *
   * @throws io.graphfeed.dataset.GraphFeedException if a row was not written; it still can be
   */
  public Path finish() {
    file.finish();
    return Path.of(file.path());
  }

  AttachedFeature finishAs(String name) {
    String typed = name.startsWith(type + "/") ? name : type + "/" + name;
    return new AttachedFeature(typed, finish().toString(), file.header().dtype() == DType.BFLOAT16);
  }
}

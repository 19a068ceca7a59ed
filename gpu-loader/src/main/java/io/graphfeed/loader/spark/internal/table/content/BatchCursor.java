package io.graphfeed.loader.spark.internal.table.content;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Tensor;
import io.graphfeed.loader.TensorSpec;
import io.graphfeed.loader.internal.options.EpochRange;
import io.graphfeed.loader.spark.internal.TaskLoaders;
import io.graphfeed.loader.spark.internal.table.column.CellWriter;
import io.graphfeed.loader.spark.internal.table.column.SqlArray;
import io.graphfeed.loader.spark.internal.table.column.TableCursor;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Iterates over a partition's batches. It builds its loader late, once the columns are known. */
final class BatchCursor implements TableCursor {
  private static final Logger LOG = LoggerFactory.getLogger(BatchCursor.class);

  // Spark's limit is just under 2 GiB, and includes a few bytes for each column.
  private static final long MAX_ROW_BYTES = (2L << 30) - (1 << 20);

  private final LoaderBuilder options;
  private final EpochRange epochs;
  private final Scope owner;
  private final Set<String> needed = new HashSet<>();
  private @Nullable Loader loader;
  private int epoch;
  private Iterator<Minibatch> batches = Collections.emptyIterator();
  private @Nullable Minibatch batch;
  private Map<String, Tensor> tensors = Map.of();
  private long rowBytes;

  BatchCursor(LoaderBuilder options, EpochRange epochs, Scope owner) {
    this.options = options;
    this.epochs = epochs;
    this.owner = owner;
    epoch = epochs.first() - 1;
  }

  @Override
  public boolean next() {
    while (true) {
      if (batches.hasNext()) {
        batch = batches.next();
        // After a resume, an empty batch may stand in for an earlier one. It is no row.
        if (batch.number() >= epochs.firstBatchOf(epoch)) {
          tensors = batch.tensors();
          rowBytes = 0;
          return true;
        }
      } else if (epoch + 1 < epochs.end()) {
        epoch++;
        batches = loader().epoch(epoch).from(epochs.firstBatchOf(epoch)).iterator();
      } else {
        return false;
      }
    }
  }

  private Loader loader() {
    if (loader == null) {
      loader = owner.own(TaskLoaders.build(options.fetchOnlyFor(needed)));
      LOG.info("device: {}", loader.plan());
      loader
          .ignoredOptions()
          .forEach((option, why) -> LOG.warn("{} has no effect: {}", option, why));
    }
    return loader;
  }

  Minibatch batch() {
    return requireNonNull(batch);
  }

  CellWriter tensor(TensorSpec spec) {
    needed.add(spec.name());
    return view(spec.name(), spec.dtype(), unused -> requireNonNull(tensors.get(spec.name())));
  }

  CellWriter view(String name, DType dtype, Function<Minibatch, Tensor> view) {
    SqlArray array = new SqlArray(dtype);
    return (row, ordinal) -> {
      Tensor tensor = view.apply(batch());
      count(name, SqlArray.bytesFor(dtype, tensor.length()));
      // The task's end may close the loader from another thread, which waits for this lock.
      synchronized (batch()) {
        row.update(ordinal, array.of(tensor));
      }
    };
  }

  CellWriter texts(String name, Function<Minibatch, List<String>> view) {
    return (row, ordinal) -> {
      UTF8String[] texts =
          view.apply(batch()).stream().map(UTF8String::fromString).toArray(UTF8String[]::new);
      long bytes =
          Arrays.stream(texts).mapToLong(text -> Sizes.roundUp(text.numBytes(), Long.BYTES)).sum();
      count(name, SqlArray.bytesFor(DType.INT64, texts.length) + bytes);
      row.update(ordinal, new GenericArrayData(texts));
    };
  }

  private void count(String column, long bytes) {
    rowBytes += bytes;
    if (rowBytes > MAX_ROW_BYTES) {
      throw new GraphFeedException(
          ("batch %d of epoch %d passes Spark's limit of 2 GiB for a row at '%s', which takes %s;"
                  + " lower the batch size or the fanout, or select fewer columns")
              .formatted(batch().number(), epoch, column, Sizes.bytes(bytes)));
    }
  }
}

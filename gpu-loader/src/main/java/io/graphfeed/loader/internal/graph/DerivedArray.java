package io.graphfeed.loader.internal.graph;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.ScratchArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.function.LongConsumer;

/** An array that the loader works out from the dataset's, in a temporary file. */
public record DerivedArray(ScratchArray file, StoredArray array) implements AutoCloseable {
  /** One that the dataset's loaders share. {@code fill} gets the address of its first element. */
  public static StoredArray shared(
      SharedResources.Lease shared, Object key, DType dtype, long[] shape, LongConsumer fill) {
    return shared.get(key, DerivedArray.class, () -> make(dtype, shape, false, fill)).array;
  }

  /** One that closes with {@code owner}. */
  public static StoredArray owned(Scope owner, DType dtype, long[] shape, LongConsumer fill) {
    return owner.own(make(dtype, shape, true, fill)).array;
  }

  private static DerivedArray make(
      DType dtype, long[] shape, boolean temporary, LongConsumer fill) {
    Scope scope = new Scope();
    ScratchArray file = scope.own(ScratchArray.create(dtype, shape));
    return scope.orClose(
        () -> {
          fill.accept(file.address());
          return new DerivedArray(file, temporary ? file.finishTemporary() : file.finish());
        });
  }

  @Override
  public void close() {
    file.close();
  }
}

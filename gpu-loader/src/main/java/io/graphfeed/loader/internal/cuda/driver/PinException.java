package io.graphfeed.loader.internal.cuda.driver;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Sizes;
import org.jspecify.annotations.Nullable;

/** The driver would not pin some RAM. The GPU is still usable. */
public final class PinException extends GraphFeedException {
  private static final long serialVersionUID = 1;

  /** Null if the memory was for a cache or a batch. */
  public final transient @Nullable StoredArray array;

  private final String why;

  PinException(long bytes, String why) {
    super(
        ("cannot pin %s of RAM: %s; free some RAM, or lower the RAM cache's size, the batch size or"
                + " the prefetch depth")
            .formatted(Sizes.bytes(bytes), why));
    this.array = null;
    this.why = why;
  }

  public PinException(StoredArray array, PinException cause) {
    super(
        ("cannot pin %s of RAM for %s: %s; free some RAM, or change its placement from pinned to"
                + " auto, or to cpu, which maps the file")
            .formatted(Sizes.bytes(array.bytes()), array.name(), cause.why),
        cause);
    this.array = array;
    this.why = cause.why;
  }
}

package io.graphfeed.loader.internal.settings;

import java.io.Serializable;

/**
 * A group of a builder's options, which can be copied and sent to executors. {@code T} is the
 * subclass.
 */
public abstract class CopyableOptions<T extends CopyableOptions<T>>
    implements Serializable, Cloneable {
  private static final long serialVersionUID = 1;

  /** It shares the fields' values, so a subclass copies those that can change. */
  @SuppressWarnings("unchecked")
  public T copy() {
    try {
      return (T) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}

package io.graphfeed.preprocess.internal;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.write.Storage;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A value in the run's scratch folder. */
public record Stored<T>(Storage storage, String file) implements Serializable {
  static final int BUFFER_BYTES = 1 << 18;

  // A file's name is unique, and each copy of a storage that a task sends back is another object.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Stored<?> stored && stored.file.equals(file);
  }

  @Override
  public int hashCode() {
    return file.hashCode();
  }

  @SuppressWarnings("unchecked")
  public T load() {
    try (ObjectInputStream in =
        new ObjectInputStream(new BufferedInputStream(storage.open(file, 0), BUFFER_BYTES))) {
      return (T) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new GraphFeedException("cannot read the intermediate file " + file + ": " + e, e);
    }
  }

  /** Frees the disk space. Only the driver may, once no stage can run on the value again. */
  public void delete() {
    try {
      storage.delete(file);
    } catch (IOException e) {
      throw new GraphFeedException("cannot delete the intermediate file " + file + ": " + e, e);
    }
  }
}

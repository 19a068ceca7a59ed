package io.graphfeed.preprocess.internal;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.write.Storage;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;

/** A value in the run's scratch folder. */
public record Stored<T>(Storage storage, String file) implements Serializable {
  static final int BUFFER_BYTES = 1 << 18;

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

package io.graphfeed.dataset.internal.io;

import java.io.IOException;

/** A step that reads or writes files. */
public interface IoAction {
  void run() throws IOException;

  /** Runs a step, and reports a failure as one to write this file or folder. */
  static void writing(String file, IoAction step) {
    try {
      step.run();
    } catch (IOException e) {
      throw PartWriter.failed(file, e);
    }
  }
}

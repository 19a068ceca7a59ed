package io.graphfeed.cli;

import io.graphfeed.loader.internal.options.FailureMessage;
import io.graphfeed.loader.internal.options.model.Spelling;
import picocli.CommandLine.ExitCode;

/** Ends the command when any of its threads runs out of memory, since others would wait for it. */
final class OutOfMemoryExit implements Thread.UncaughtExceptionHandler {
  // Freed to make room for the message.
  @SuppressWarnings("UnusedVariable")
  private byte[] reserve = new byte[1 << 21];

  @Override
  public synchronized void uncaughtException(Thread thread, Throwable thrown) {
    if (!(thrown instanceof OutOfMemoryError)) {
      System.err.print("Exception in thread \"" + thread.getName() + "\" ");
      thrown.printStackTrace();
      return;
    }
    reserve = new byte[0];
    try {
      System.err.println("graphfeed: " + FailureMessage.of(thrown, Spelling.FLAG).error());
      if (FailureMessage.isLogged()) {
        thrown.printStackTrace();
      }
    } finally {
      // From another thread, since Spark's shutdown hook may wait for this one.
      new Thread(() -> System.exit(ExitCode.SOFTWARE)).start();
    }
  }
}

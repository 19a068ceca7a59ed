package io.graphfeed.dataset.internal.util;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** An output stream that hides passwords and tokens in each line before passing it on. */
public final class SecretFilter extends OutputStream {
  private final PrintStream target;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  SecretFilter(PrintStream target) {
    this.target = target;
  }

  /** Covers what libraries print too. Call it before they start to log. */
  public static void coverStandardError() {
    System.setErr(new PrintStream(new SecretFilter(System.err)));
  }

  @Override
  public synchronized void write(int next) {
    line.write(next);
    if (next == '\n') {
      flush();
    }
  }

  @Override
  public synchronized void flush() {
    // This encoding keeps the bytes of any other.
    target.writeBytes(Secrets.hide(line.toString(ISO_8859_1)).getBytes(ISO_8859_1));
    target.flush();
    line.reset();
  }
}

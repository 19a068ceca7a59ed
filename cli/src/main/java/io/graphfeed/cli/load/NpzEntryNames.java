package io.graphfeed.cli.load;

import io.graphfeed.cli.output.Output;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Names the entries of a {@code .npz} file. Types and features are named by users and their data,
 * so the few characters that an unzipper or NumPy would misread are percent-encoded.
 */
final class NpzEntryNames {
  private static final String SUFFIX = ".npy";
  private static final Pattern MISREAD =
      Pattern.compile(
          String.join(
              "|",
              "^/", // the root
              "(?<=^[A-Za-z]):(?![^/]*:)", // a drive, unlike the edge type a:to:b
              "(?<=^|/)[. ](?=[. ]*/)", // the parent, which Windows also spells with spaces
              "[\\\\\\p{Cntrl}]",
              "%(?=\\p{XDigit}{2})")); // so that no two names become one

  private NpzEntryNames() {}

  /** The entry for one of a file's {@code keys}. */
  static String of(String key, Set<String> keys) {
    String safe =
        MISREAD.matcher(key).replaceAll(c -> Output.format("%%%02X", (int) c.group().charAt(0)));
    // NumPy would answer the key x.npy with the entry of the key x.
    if (key.endsWith(SUFFIX) && keys.contains(key.substring(0, key.length() - SUFFIX.length()))) {
      safe = safe.substring(0, safe.length() - SUFFIX.length()) + "%2Enpy";
    }
    return safe + SUFFIX;
  }
}

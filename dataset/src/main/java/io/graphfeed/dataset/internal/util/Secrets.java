package io.graphfeed.dataset.internal.util;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes credentials out of text that is about to be shown or stored. */
public final class Secrets {
  private static final String SECRET_NAME =
      "(?:password|passwd|pwd|passphrase|secret|token|signature|credentials?|sig"
          + "|(?:access|account|api|encryption|private|secret)[._-]?key)";

  // In each, the first group stays and the rest of the match is the secret.
  private static final List<Pattern> FORMS =
      List.of(
          // scheme://user:SECRET@host, which is not host:port. Hadoop may have dropped a slash.
          Pattern.compile(
              "(:/{1,2}[^\\s/:\\[]*:)(?!\\d{1,5}(?:[\\s/?;,:'\")]|$))"
                  + "(?:\\S+(?=@)|[^\\s@][^@\\n]*(?=@))"),
          // jdbc:oracle:thin:user/SECRET@host
          Pattern.compile("(?i)(jdbc:oracle:\\w+:[^\\s/@]+/)\\S+(?=@)"),
          // name=SECRET as a parameter or a setting. After a slash, it is a partition's folder.
          Pattern.compile(
              "(?i)((?<![\\w./-])(?:[\\w.-]*"
                  + SECRET_NAME
                  + "|fs\\.azure\\.(?:account\\.key|sas)\\.[\\w.-]+)=)"
                  + "(?:\\{[^}\\n]*}|'[^'\\n]*'|\"[^\"\\n]*\"|[^\\s&;]+?(?=[:,'\"]*(?:[\\s&;]|$)))"));

  private Secrets() {}

  public static String hide(String text) {
    // Every rejected row's message comes through here.
    if (text.indexOf('@') < 0 && text.indexOf('=') < 0) {
      return text;
    }
    String hidden = text;
    for (Pattern form : FORMS) {
      hidden = form.matcher(hidden).replaceAll("$1***");
    }
    return hidden;
  }

  /** The failure itself if its chain of causes shows no secret, and otherwise a stand-in. */
  public static @Nullable Throwable hideIn(@Nullable Throwable failure) {
    if (failure == null) {
      return null;
    }
    String shown = failure.toString();
    String hidden = hide(shown);
    Throwable cause = hideIn(failure.getCause());
    if (hidden.equals(shown) && cause == failure.getCause()) {
      return failure;
    }
    Throwable standIn = new Exception(hidden, cause);
    standIn.setStackTrace(failure.getStackTrace());
    return standIn;
  }
}

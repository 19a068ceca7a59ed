package io.graphfeed.dataset.internal.remote;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.InvalidOptionException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;

/** Tells a local dataset's location from a remote one's. */
public final class Locations {
  private Locations() {}

  /** A path with no scheme is local, whatever Hadoop's default file system is. */
  public static Optional<Path> localPath(String pathOrUri) {
    require(!pathOrUri.isEmpty(), "the dataset's path is empty");
    if (pathOrUri.startsWith("file:/")) {
      return Optional.of(pathOfFileUri(pathOrUri));
    }
    return pathOrUri.matches("(?s)[A-Za-z][A-Za-z0-9+.-]+:/.*")
        ? Optional.empty()
        : Optional.of(Path.of(pathOrUri));
  }

  private static Path pathOfFileUri(String text) {
    URI uri;
    try {
      // Hadoop leaves these unescaped, and a URI's path would end at the last two.
      uri = new URI(text.replace(" ", "%20").replace("?", "%3F").replace("#", "%23"));
    } catch (URISyntaxException e) {
      throw new InvalidOptionException(e.getMessage() + "; give the plain path instead");
    }
    String host = uri.getAuthority();
    require(
        host == null || host.equals("localhost"),
        "%s names the host '%s'; a local path starts with file:///",
        text,
        host);
    return Path.of(uri.getPath());
  }
}

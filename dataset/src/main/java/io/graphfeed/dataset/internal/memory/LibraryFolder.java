package io.graphfeed.dataset.internal.memory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a private folder in which to unpack native libraries. Whoever can write there can run
 * code as this user.
 */
public final class LibraryFolder {
  private static @Nullable Path chosen;

  private LibraryFolder() {}

  public static synchronized Path get() throws IOException {
    if (chosen == null) {
      String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
      chosen =
          choose(
              cache.isBlank() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(cache),
              Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath());
    }
    return chosen;
  }

  static Path choose(Path cache, Path temporary) throws IOException {
    // The home of a user who has none is "?".
    for (Path parent : cache.isAbsolute() ? List.of(cache, temporary) : List.of(temporary)) {
      try {
        int user = ownerOfNewFilesIn(Files.createDirectories(parent));
        Path folder = parent.resolve("graphfeed-libraries-" + Integer.toUnsignedString(user));
        UserFolder.create(folder, user);
        return folder;
      } catch (IOException unusable) {
        // It is read-only, or someone else has taken the name.
      }
    }
    return Files.createTempDirectory(temporary, "graphfeed-libraries-");
  }

  // Asking the C library who the user is would need JNA's library first.
  private static int ownerOfNewFilesIn(Path parent) throws IOException {
    Path probe = Files.createTempFile(parent, "graphfeed-", ".tmp");
    try {
      return (Integer) Files.getAttribute(probe, "unix:uid");
    } finally {
      Files.delete(probe);
    }
  }

  /** Points a library's property here, unless the user has set it. */
  public static void offerAs(String property) {
    try {
      if (System.getProperty(property) == null) {
        System.setProperty(property, get().toString());
      }
    } catch (IOException nowhereToWrite) {
      // The library may be installed already, and reports it if it is not.
    }
  }
}

package io.graphfeed.dataset.internal.memory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** A folder that only this process's user can enter, inside one that others may write to. */
public final class UserFolder {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  private UserFolder() {}

  /** Named by number, since a container's user may have no name. */
  public static Path in(Path parent) {
    return parent.resolve("graphfeed-" + Integer.toUnsignedString(Posix.geteuid()));
  }

  /** Creates it, or throws if what is there could be another user's. */
  public static void create(Path folder) throws IOException {
    create(folder, Posix.geteuid());
  }

  static void create(Path folder, int user) throws IOException {
    Files.createDirectories(folder.getParent());
    try {
      Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(folder, NOFOLLOW_LINKS)
          || !Files.getAttribute(folder, "unix:uid", NOFOLLOW_LINKS).equals(user)
          || !Files.getPosixFilePermissions(folder, NOFOLLOW_LINKS).equals(OWNER_ONLY)) {
        throw new IOException("it must be a folder of this user's, with mode 700, and no link", e);
      }
    }
  }
}

package io.graphfeed.dataset.internal.memory;

import com.sun.jna.LastErrorException;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Named memory that is written once and then shared by one user's processes on a host.
 *
 * <p>It is a System V segment, and not a file in {@code /dev/shm}: a container's size limit there
 * does not apply, and the system frees it with its last holder, even a killed one. A finished
 * segment ends with a hash of its name, by which others find it.
 */
public final class SharedMemory implements AutoCloseable {
  private static final Path SEGMENTS = Path.of("/proc/sysvipc/shm");
  private static final int ID_COLUMN = 1;
  private static final int SIZE_COLUMN = 3;
  private static final int CREATOR_COLUMN = 9;
  private static final long NAME_HASH_BYTES = 2 * Long.BYTES;
  private static final Path LOCKS = UserFolder.in(Path.of("/dev/shm"));
  private static final int LOCK_COUNT = 256;
  private static final double MOST_BYTES = largestSegment();

  private final long capacity;
  private long address;

  private SharedMemory(long address, long capacity) {
    this.address = address;
    this.capacity = capacity;
  }

  private static double largestSegment() {
    try {
      if (!Files.isReadable(SEGMENTS)) {
        return 0;
      }
      UserFolder.create(LOCKS);
      Posix.shmdt(SystemVSegments.create(Posix.PAGE));
      return Double.parseDouble(Files.readAllLines(Path.of("/proc/sys/kernel/shmmax")).get(0));
    } catch (IOException | LastErrorException e) {
      return 0;
    }
  }

  /** Some sandboxes have no such memory, or nowhere to lock it. */
  public static boolean canHold(long bytes) {
    return capacityFor(bytes) <= MOST_BYTES;
  }

  private static long capacityFor(long bytes) {
    return Posix.inWholePages(bytes + NAME_HASH_BYTES);
  }

  /**
   * The memory of this name, at an address of its own. The caller closes it.
   *
   * @param fill gets the address of new memory, if nobody holds it. Others wait meanwhile, so it
   *     must wait for nothing that can wait for them, such as a GPU stream with a collective on it.
   */
  public static SharedMemory open(String name, long bytes, LongConsumer fill) {
    UUID nameHash = UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
    long capacity = capacityFor(bytes);
    try (PathLock lock = lockFor(nameHash)) {
      lock.awaitExclusive();
      SharedMemory found = find(nameHash, capacity);
      return found != null ? found : create(nameHash, capacity, fill);
    } catch (IOException e) {
      throw new GraphFeedException("cannot share RAM: " + e.getMessage(), e);
    } catch (LastErrorException e) {
      throw new GraphFeedException(
          "cannot get %s of shared RAM (%s); see kernel.shmall and kernel.shmmni"
              .formatted(Sizes.bytes(bytes), e.getMessage()),
          e);
    }
  }

  // Names share a few empty folders, so that nothing piles up. A logout can clear them all.
  private static PathLock lockFor(UUID nameHash) throws IOException {
    UserFolder.create(LOCKS);
    String name = "lock-" + Math.floorMod(nameHash.hashCode(), LOCK_COUNT);
    return new PathLock(Files.createDirectories(LOCKS.resolve(name)));
  }

  private static @Nullable SharedMemory find(UUID nameHash, long capacity) throws IOException {
    for (String line : Files.readAllLines(SEGMENTS)) {
      String[] columns = line.strip().split(" +", -1);
      if (columns[SIZE_COLUMN].equals(Long.toString(capacity))
          && columns[CREATOR_COLUMN].equals(Integer.toUnsignedString(Posix.geteuid()))) {
        SharedMemory memory =
            attachIfNamed(Integer.parseInt(columns[ID_COLUMN]), nameHash, capacity);
        if (memory != null) {
          return memory;
        }
      }
    }
    return null;
  }

  private static @Nullable SharedMemory attachIfNamed(int id, UUID nameHash, long capacity) {
    SharedMemory memory;
    try {
      memory = new SharedMemory(SystemVSegments.attach(id, capacity), capacity);
    } catch (LastErrorException e) {
      // Its last holder has left since it was listed.
      return null;
    }
    if (nameHash.equals(
        new UUID(Memory.getLong(memory.nameHash(), 0), Memory.getLong(memory.nameHash(), 1)))) {
      return memory;
    }
    memory.close();
    return null;
  }

  private static SharedMemory create(UUID nameHash, long capacity, LongConsumer fill) {
    Scope scope = new Scope();
    SharedMemory memory = scope.own(new SharedMemory(SystemVSegments.create(capacity), capacity));
    return scope.orClose(
        () -> {
          fill.accept(memory.address);
          Memory.putLong(memory.nameHash(), 0, nameHash.getMostSignificantBits());
          Memory.putLong(memory.nameHash(), 1, nameHash.getLeastSignificantBits());
          return memory;
        });
  }

  private long nameHash() {
    return address + capacity - NAME_HASH_BYTES;
  }

  public long address() {
    return address;
  }

  /** In whole pages. */
  public long capacity() {
    return capacity;
  }

  @Override
  public void close() {
    if (address != 0) {
      Posix.shmdt(address);
      address = 0;
    }
  }
}

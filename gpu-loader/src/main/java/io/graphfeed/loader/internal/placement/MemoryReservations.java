package io.graphfeed.loader.internal.placement;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.Placement;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tracks the memory that a dataset's loaders have planned to use, and the room that this leaves. A
 * reservation is kept with the dataset for as long as the array or cache that it is for.
 */
final class MemoryReservations {
  /**
   * The memory that one array or cache takes.
   *
   * @param choice what was decided, for later loaders to follow
   * @param sharedBytes pinned, and held once by all the host's processes
   */
  record Reservation(
      Object key,
      Object choice,
      long gpuBytes,
      long privateBytes,
      long mappedBytes,
      long sharedBytes)
      implements AutoCloseable {

    @Override
    public void close() {}
  }

  private final SharedResources.Lease shared;
  private final RamBudget ram;
  private long gpuRoom;

  /** Earlier reservations on the GPU are already missing from {@code gpuRoom}. */
  MemoryReservations(SharedResources.Lease shared, RamBudget ram, long gpuRoom) {
    this.shared = shared;
    this.ram = ram;
    this.gpuRoom = gpuRoom;
  }

  private List<Reservation> all() {
    return shared.all(Reservation.class);
  }

  /** What loaders have chosen of this kind, the earliest first. */
  <T> Stream<T> choices(Class<T> type) {
    return all().stream().map(Reservation::choice).filter(type::isInstance).map(type::cast);
  }

  boolean exists(Object key) {
    return shared.exists(key);
  }

  /** The bytes left in GPU memory, for mapped files ({@code CPU}), or else in the host's RAM. */
  long room(Placement on) {
    double taken =
        all().stream()
            .mapToDouble(c -> c.mappedBytes + c.sharedBytes + c.privateBytes / ram.share())
            .sum();
    return switch (on) {
      case GPU -> gpuRoom;
      case CPU -> (long) (ram.mappedBytes() - taken);
      default -> (long) (ram.bytes() - taken);
    };
  }

  boolean hasRam(long sharedBytes, long privateBytes) {
    return sharedBytes + privateBytes / ram.share() <= room(Placement.PINNED);
  }

  /** This process's part of the RAM that is left. */
  long privateRoom() {
    return (long) (room(Placement.PINNED) * ram.share());
  }

  /** Makes the reservation unless a loader has made one under its key, and gives that choice. */
  Object reserve(Reservation wanted) {
    gpuRoom -= exists(wanted.key) ? 0 : wanted.gpuBytes;
    return shared.get(wanted.key, Reservation.class, () -> wanted).choice;
  }

  /** Beyond the limit the system would kill the process, with no message. */
  void requireWithinLimit(long bytes, String what) {
    long left = ram.limit() - all().stream().mapToLong(c -> c.privateBytes + c.sharedBytes).sum();
    if (bytes > left) {
      throw new GraphFeedException(
          "out of RAM for %s: %d bytes wanted, %d left under the limit; make it smaller"
              .formatted(what, bytes, Math.max(0, left)));
    }
  }

  /** Frees what is under these keys and that no loader is using. */
  void dropIdle(Predicate<Object> keys) {
    List<Reservation> before = all();
    shared.dropIdle(keys);
    gpuRoom +=
        before.stream().filter(one -> !exists(one.key)).mapToLong(Reservation::gpuBytes).sum();
  }
}

package io.graphfeed.dataset.internal.concurrent;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Holds the copies and caches that a dataset's loaders share, and counts who uses them. Each is
 * freed once the dataset and its leases have closed.
 */
public final class SharedResources {
  // In order of creation, since a resource may need an earlier one in order to close.
  private final Map<Object, AutoCloseable> byKey = new LinkedHashMap<>();
  private final Set<Object> kept = new HashSet<>();
  private final Set<Lease> leases = new HashSet<>();
  private final Scope afterLastUse = new Scope();
  private boolean closed;

  /** The key of a resource that is made from arrays. It is not kept if one of them is temporary. */
  public interface ArraysKey {
    List<StoredArray> arrays();
  }

  /** One loader's hold on the resources that it asks for. */
  public final class Lease implements AutoCloseable {
    private final Set<Object> keys = new HashSet<>();
    private final Map<Object, BooleanSupplier> breakable = new HashMap<>();

    private Lease() {}

    /** The resource under the key, made on first use. */
    public <T extends AutoCloseable> T get(Object key, Class<T> type, Supplier<T> factory) {
      synchronized (SharedResources.this) {
        AutoCloseable resource = byKey.computeIfAbsent(key, absent -> factory.get());
        keys.add(key);
        return type.cast(resource);
      }
    }

    /** One that is broken when this lease closes is not kept, so it is made anew once unused. */
    public <T extends AutoCloseable> T get(
        Object key, Class<T> type, Supplier<T> factory, Predicate<T> broken) {
      T resource = get(key, type, factory);
      breakable.put(key, () -> broken.test(resource));
      return resource;
    }

    public boolean exists(Object key) {
      synchronized (SharedResources.this) {
        return byKey.containsKey(key);
      }
    }

    /** Every resource of this type, whichever lease made it. */
    public <T> List<T> all(Class<T> type) {
      synchronized (SharedResources.this) {
        return byKey.values().stream().filter(type::isInstance).map(type::cast).toList();
      }
    }

    /** Runs several calls with no other lease's in between. */
    public <T> T atomically(Supplier<T> calls) {
      synchronized (SharedResources.this) {
        return calls.get();
      }
    }

    /** As {@link #atomically}. If the calls fail, this lease lets go of what they asked for. */
    public <T> T orLetGo(Supplier<T> calls) {
      synchronized (SharedResources.this) {
        Set<Object> before = Set.copyOf(keys);
        Scope undo = new Scope();
        undo.onClose(
            () -> {
              keys.retainAll(before);
              breakable.keySet().retainAll(before);
              freeUnused();
            });
        return undo.orClose(calls);
      }
    }

    /** Leaves these resources for later loaders. Without it, a failed build would hold memory. */
    public void keep() {
      atomically(
          () -> kept.addAll(keys.stream().filter(SharedResources::outlivesLoaders).toList()));
    }

    /** Frees the resources under these keys that are only being kept. */
    public void dropIdle(Predicate<Object> keys) {
      synchronized (SharedResources.this) {
        kept.removeIf(keys.and(SharedResources.this::isIdle));
        freeUnused();
      }
    }

    @Override
    public void close() {
      synchronized (SharedResources.this) {
        kept.removeIf(key -> breakable.getOrDefault(key, () -> false).getAsBoolean());
        breakable.clear();
        leases.remove(this);
        freeUnused();
      }
    }
  }

  public synchronized Lease lease() {
    if (closed) {
      throw new IllegalStateException("the dataset is closed");
    }
    Lease lease = new Lease();
    leases.add(lease);
    return lease;
  }

  /** Closes this once the dataset and every lease have closed. */
  public synchronized void closeLast(AutoCloseable resource) {
    afterLastUse.own(resource);
  }

  public synchronized void close() {
    closed = true;
    freeUnused();
  }

  private static boolean outlivesLoaders(Object key) {
    return !(key instanceof ArraysKey named
        && named.arrays().stream().anyMatch(StoredArray::isTemporary));
  }

  private boolean isIdle(Object key) {
    return leases.stream().noneMatch(lease -> lease.keys.contains(key));
  }

  private void freeUnused() {
    if (closed) {
      kept.clear();
    }
    Predicate<Object> unused = key -> !kept.contains(key) && isIdle(key);
    try (Scope freed = new Scope()) {
      if (closed && leases.isEmpty()) {
        freed.own(afterLastUse);
      }
      byKey.forEach(
          (key, resource) -> {
            if (unused.test(key)) {
              freed.own(resource);
            }
          });
      byKey.keySet().removeIf(unused);
    }
  }
}

package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.loader.CachePolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The classic policies as their papers write them, on lists that hold the oldest row first. */
final class NaiveCaches {
  private NaiveCaches() {}

  interface Model {
    /** Whether the row is cached, counting as a use if it is. */
    boolean hit(Long row);

    void insert(Long row);
  }

  static Model of(CachePolicy policy, int size) {
    return switch (policy) {
      case LRU -> lru(size);
      case CLOCK -> secondChance(size);
      case SIEVE -> sieve(size);
      case S3_FIFO -> s3Fifo(size);
      case LOOKAHEAD -> throw new IllegalArgumentException();
    };
  }

  private static Model lru(int size) {
    List<Long> queue = new ArrayList<>();
    return new Model() {
      @Override
      public boolean hit(Long row) {
        return queue.remove(row) && queue.add(row);
      }

      @Override
      public void insert(Long row) {
        if (queue.size() == size) {
          queue.remove(0);
        }
        queue.add(row);
      }
    };
  }

  private abstract static class Marking implements Model {
    final List<Long> queue = new ArrayList<>();
    final Set<Long> marked = new HashSet<>();

    @Override
    public boolean hit(Long row) {
      if (queue.contains(row)) {
        marked.add(row);
      }
      return queue.contains(row);
    }
  }

  private static Model secondChance(int size) {
    return new Marking() {
      @Override
      public void insert(Long row) {
        while (queue.size() == size) {
          Long oldest = queue.remove(0);
          if (marked.remove(oldest)) {
            queue.add(oldest);
          }
        }
        queue.add(row);
      }
    };
  }

  private static Model sieve(int size) {
    return new Marking() {
      private int hand;

      @Override
      public void insert(Long row) {
        if (queue.size() == size) {
          while (marked.remove(queue.get(hand))) {
            hand = (hand + 1) % size;
          }
          queue.remove(hand);
          hand = hand == queue.size() ? 0 : hand;
        }
        queue.add(row);
      }
    };
  }

  private static Model s3Fifo(int size) {
    int mainSize = size - size / 10;
    List<Long> small = new ArrayList<>();
    List<Long> main = new ArrayList<>();
    // A ghost that returns leaves a hole, so the others do not stay longer.
    List<Long> ghosts = new ArrayList<>();
    Map<Long, Integer> hits = new HashMap<>();
    return new Model() {
      @Override
      public boolean hit(Long row) {
        return hits.computeIfPresent(row, (same, count) -> Math.min(3, count + 1)) != null;
      }

      @Override
      public void insert(Long row) {
        while (hits.size() == size) {
          if (main.size() > mainSize || small.isEmpty()) {
            evictFromMain();
          } else {
            evictFromSmall();
          }
        }
        (ghosts.contains(row) ? main : small).add(row);
        ghosts.replaceAll(ghost -> ghost.equals(row) ? -1L : ghost);
        hits.put(row, 0);
      }

      private void evictFromSmall() {
        while (!small.isEmpty()) {
          Long oldest = small.remove(0);
          if (hits.remove(oldest) <= 1) {
            ghosts.add(oldest);
            if (ghosts.size() > mainSize) {
              ghosts.remove(0);
            }
            return;
          }
          hits.put(oldest, 0);
          main.add(oldest);
        }
      }

      private void evictFromMain() {
        Long oldest = main.remove(0);
        int count = hits.remove(oldest);
        if (count > 0) {
          hits.put(oldest, count - 1);
          main.add(oldest);
        }
      }
    };
  }
}

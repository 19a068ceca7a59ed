package io.graphfeed.cli.html;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Places boxes in columns so that most arrows point to the right. An arrow that skips columns gets
 * a gap of its own in each, so none runs behind a box.
 */
final class LayeredLayout {
  private static final int GAP = 14;
  private static final int SWEEPS = 8;

  /** A box, or with no height the place where an arrow crosses a column. */
  static final class Slot {
    final int height;
    int column = -1;
    int top;
    private final List<Slot> targets = new ArrayList<>();
    private final List<Slot> neighbours = new ArrayList<>();
    private double wanted;

    private Slot(int height) {
      this.height = height;
    }
  }

  private final List<Slot> slots = new ArrayList<>();
  private final List<List<Slot>> routes = new ArrayList<>();
  int columns;
  int height;

  Slot box(int boxHeight) {
    slots.add(new Slot(boxHeight));
    return slots.get(slots.size() - 1);
  }

  /** The slots that the arrow passes, ends included. They are complete after {@link #arrange}. */
  List<Slot> arrow(Slot from, Slot to) {
    // An arrow that would close a cycle points to the left.
    if (!reaches(to, from, new ArrayList<>())) {
      from.targets.add(to);
    }
    routes.add(new ArrayList<>(List.of(from, to)));
    return routes.get(routes.size() - 1);
  }

  private static boolean reaches(Slot from, Slot to, List<Slot> seen) {
    if (from == to || seen.contains(from)) {
      return from == to;
    }
    seen.add(from);
    return from.targets.stream().anyMatch(next -> reaches(next, to, seen));
  }

  void arrange() {
    slots.forEach(slot -> pushTo(slot, 0));
    // A box that nothing points to stands next to what it points to.
    for (Slot slot : slots) {
      if (slot.column == 0) {
        slot.column = slot.targets.stream().mapToInt(next -> next.column - 1).min().orElse(0);
      }
    }
    routes.forEach(this::fill);
    columns = 1 + slots.stream().mapToInt(slot -> slot.column).max().orElse(0);
    for (int column = 0; column < columns; column++) {
      height = Math.max(height, heightOf(in(column)));
    }
    for (int step = 0; step < SWEEPS * columns; step++) {
      stack(in(step % columns));
    }
  }

  private static void pushTo(Slot slot, int column) {
    if (slot.column < column) {
      slot.column = column;
      slot.targets.forEach(next -> pushTo(next, column + 1));
    }
  }

  private void fill(List<Slot> route) {
    int from = route.get(0).column;
    int to = route.get(1).column;
    for (int step = 1; step < Math.abs(to - from); step++) {
      Slot crossing = box(0);
      crossing.column = from + step * Integer.signum(to - from);
      route.add(step, crossing);
    }
    for (int i = 1; i < route.size() && from != to; i++) {
      route.get(i).neighbours.add(route.get(i - 1));
      route.get(i - 1).neighbours.add(route.get(i));
    }
  }

  private List<Slot> in(int column) {
    return slots.stream().filter(slot -> slot.column == column).toList();
  }

  private static int heightOf(List<Slot> column) {
    return column.stream().mapToInt(slot -> slot.height + GAP).sum();
  }

  /** Puts each slot as near to the mean height of its neighbours as the others allow. */
  private void stack(List<Slot> column) {
    for (Slot slot : column) {
      slot.wanted =
          slot.neighbours.stream()
              .mapToDouble(n -> n.top + n.height / 2.0)
              .average()
              .orElse(height);
    }
    int free = GAP / 2;
    int rest = heightOf(column);
    for (Slot slot : column.stream().sorted(Comparator.comparingDouble(s -> s.wanted)).toList()) {
      int lowest = height + GAP / 2 - rest;
      slot.top = Math.max(free, Math.min(lowest, (int) slot.wanted - slot.height / 2));
      free = slot.top + slot.height + GAP;
      rest -= slot.height + GAP;
    }
  }
}

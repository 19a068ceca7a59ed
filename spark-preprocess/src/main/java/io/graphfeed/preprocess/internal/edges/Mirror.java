package io.graphfeed.preprocess.internal.edges;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.Hash;
import io.graphfeed.preprocess.internal.attributes.Marks;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.io.Serializable;
import java.util.List;

/**
 * Sums over a type's rows, which show whether another type's are the same ones turned round.
 *
 * @param heldOut whether a task took some of the rows out of the graph
 */
record Mirror(long forwards, long backwards, boolean heldOut) implements Serializable {
  static final Mirror NONE = new Mirror(0, 0, false);

  static Mirror of(EdgeBlock rows, boolean heldOut) {
    long forwards = 0;
    long backwards = 0;
    for (int i = 0; i < rows.size(); i++) {
      if ((rows.marks(i) & (Marks.REVERSED | Marks.LISTED)) == 0) {
        long source = rows.sources().get(i);
        long destination = rows.destinations().get(i);
        forwards += Hash.at(Hash.at(Hash.at(rows.time(i), 0), source), destination);
        backwards += Hash.at(Hash.at(Hash.at(rows.time(i), 0), destination), source);
      }
    }
    return new Mirror(forwards, backwards, heldOut);
  }

  Mirror plus(Mirror other) {
    return new Mirror(
        forwards + other.forwards, backwards + other.backwards, heldOut || other.heldOut);
  }

  /** Refuses a type that would keep in the graph what another holds out. There is one per type. */
  static void check(EdgeSchema schema, List<Mirror> mirrors) {
    for (int type = 0; type < mirrors.size(); type++) {
      Mirror own = mirrors.get(type);
      String name = schema.types().get(type).name();
      for (int other = 0; own.heldOut && own.forwards != 0 && other < mirrors.size(); other++) {
        String back = schema.types().get(other).name();
        require(
            mirrors.get(other).backwards != own.forwards
                || schema.specOf(other).attributes().tasks().stream().anyMatch(TaskSpec::holdsOut)
                || !TypePattern.sourceOf(back).equals(TypePattern.destinationOf(name))
                || !TypePattern.destinationOf(back).equals(TypePattern.sourceOf(name)),
            "'%s' mirrors '%s', so it would give held-out edges away; leave its table out, and make it with 'reverse'",
            back,
            name);
      }
    }
  }
}

package io.graphfeed.preprocess.internal.edges;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.preprocess.internal.spec.EdgeSpec;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A graph's edge types, in the order of their names.
 *
 * @param specs one for each set of tables that is united
 */
public record EdgeSchema(List<Type> types, List<EdgeSpec> specs, long nodes)
    implements Serializable {
  public static final int NO_REVERSE = -1;

  /**
   * One edge type.
   *
   * @param generated whether it holds only another type's reverses
   * @param reverse the type that takes this one's reverses, or {@link #NO_REVERSE}
   * @param destinationOffset where its destination type starts among all nodes
   */
  public record Type(String name, int spec, boolean generated, int reverse, long destinationOffset)
      implements Serializable {}

  /** {@code found} has the types that each spec's tables gave. */
  public static EdgeSchema of(
      List<EdgeSpec> specs, List<Set<String>> found, Map<String, Long> nodeCounts) {
    Map<String, Long> offsets = new HashMap<>();
    long nodes = 0;
    for (Map.Entry<String, Long> type : nodeCounts.entrySet()) {
      offsets.put(type.getKey(), nodes);
      nodes += type.getValue();
    }
    Map<String, Integer> specOf = new TreeMap<>(TypePattern.ORDER);
    for (int spec = 0; spec < specs.size(); spec++) {
      for (String type : found.get(spec)) {
        String reverse = specs.get(spec).reverseOf(type);
        claim(specOf, type, spec);
        if (reverse != null && !reverse.equals(type)) {
          claim(specOf, reverse, spec);
        }
      }
    }
    require(
        Math.max(specOf.size(), nodeCounts.size()) <= TypePattern.MAX_TYPES,
        "a graph has at most %d node types and as many edge types",
        TypePattern.MAX_TYPES);
    List<String> names = List.copyOf(specOf.keySet());
    List<Type> types = new ArrayList<>();
    specOf.forEach(
        (name, spec) -> {
          boolean generated = !found.get(spec).contains(name);
          String reverse = generated ? null : specs.get(spec).reverseOf(name);
          long offset = requireNonNull(offsets.get(TypePattern.destinationOf(name)));
          int index = reverse == null ? NO_REVERSE : names.indexOf(reverse);
          types.add(new Type(name, spec, generated, index, offset));
        });
    return new EdgeSchema(types, specs, nodes);
  }

  private static void claim(Map<String, Integer> specOf, String type, int spec) {
    require(
        specOf.put(type, spec) == null,
        "the edge type '%s' is made in two ways; rename a relation or its reverse",
        type);
  }

  public int indexOf(String type) {
    return Collections.binarySearch(
        types, new Type(type, 0, false, 0, 0), Comparator.comparing(Type::name, TypePattern.ORDER));
  }

  public EdgeSpec specOf(int type) {
    return specs.get(types.get(type).spec);
  }

  public long destinationOffset(int type) {
    return types.get(type).destinationOffset;
  }

  /** The tasks whose held-out edges also take the type's rows in the other direction with them. */
  List<Integer> tasksHoldingOpposites(int type) {
    Type own = types.get(type);
    List<TaskSpec> tasks = specOf(type).attributes().tasks();
    boolean loops = TypePattern.sourceOf(own.name).equals(TypePattern.destinationOf(own.name));
    return IntStream.range(0, tasks.size())
        .filter(task -> loops && own.reverse != type && tasks.get(task).holdsOutOpposites())
        .boxed()
        .toList();
  }

  /** Whether a type's repeated pairs must go before its edges can be ordered by time. */
  public boolean dedupsOverTime(int type) {
    return specOf(type).dedup() && specOf(type).attributes().time() != null;
  }
}

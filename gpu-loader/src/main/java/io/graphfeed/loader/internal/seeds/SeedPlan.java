package io.graphfeed.loader.internal.seeds;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.Exclusion;
import io.graphfeed.loader.Negatives;
import io.graphfeed.loader.internal.graph.GraphTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An epoch's seeds: their types, their negatives, and the edges that they hide. An <i>item</i> is a
 * seed's number among all of them, before the shuffle.
 */
public final class SeedPlan {
  /** The failed draws of one negative after which rows are tried in turn. */
  public static final int NEGATIVE_ATTEMPTS = 64;

  /** As the type of a seed's reverse edges, this matches every type. */
  public static final int ANY_TYPE = -1;

  /**
   * The items of one type. For node seeds, the source and the destination are both the node.
   *
   * @param type a node type or an edge type
   */
  public record Run(
      String name,
      int type,
      long firstItem,
      long sourceOffset,
      long sourceCount,
      long destinationOffset,
      long destinationCount,
      int reverseType) {}

  public final SeedChoice choice;
  public final List<Run> runs;
  public final long itemCount;
  public final int batchSize;
  public final int maxSeeds;
  public final boolean shuffled;

  /** Whether a batch may have {@link GivenSeeds} in place of items. */
  public final boolean takesGivenSeeds;

  /** Nodes per seed: 2 for edges. */
  public final int width;

  public final boolean asOfIsInteger;

  /** Per seed, whether given or drawn. */
  public final int negatives;

  public final boolean fixedNegatives;
  public final boolean avoidsTrueEdges;
  public final Exclusion exclusion;

  /** Whether seeds are excluded only because they see their own time, and so only at that time. */
  public final boolean keepsHistory;

  private final List<SeedArrays> lists;

  /** If {@code padded}, a batch can have more seeds than there are items. */
  public SeedPlan(
      GraphTypes types, SeedChoice choice, SeedOptions options, TimeRule time, boolean padded) {
    this.choice = choice;
    boolean edges = choice.onEdges();
    lists =
        choice.lists().stream()
            .sorted(Comparator.comparingInt(list -> typeOf(types, edges, list.type())))
            .toList();
    runs = runsOf(types, edges, options);
    itemCount =
        lists.isEmpty()
            ? types.offset(types.nodeTypes())
            : lists.stream().mapToLong(list -> list.seeds().rows()).sum();
    batchSize = options.batchSize;
    takesGivenSeeds = options.given;
    maxSeeds = padded || takesGivenSeeds ? batchSize : (int) Math.min(batchSize, itemCount);
    shuffled = choice.isShuffled(options.shuffle);
    width = edges ? 2 : 1;
    asOfIsInteger = options.asOf != null && options.asOf.unit() == null;
    require(
        edges
            || (options.negatives == null
                && (options.exclusion == null || options.exclusion == Exclusion.NONE)),
        "negatives and exclusion need seeds that are edges, and these are nodes; choose a task on"
            + " edges");
    Negatives drawn = options.negatives;
    List<StoredArray> given = parts("negatives", SeedArrays::negatives);
    require(drawn == null || given.isEmpty(), "these seeds have negatives, so none can be drawn");
    negatives =
        drawn != null ? drawn.perSeed() : given.isEmpty() ? 0 : (int) given.get(0).shape()[1];
    fixedNegatives = drawn != null && (drawn.isFixed() || choice.isHeldOut());
    avoidsTrueEdges = drawn != null && drawn.avoidsTrueEdges();
    boolean excludes = choice.wouldSeeOwnEdges(time) || (edges && !options.reverseTypes.isEmpty());
    exclusion =
        requireNonNullElse(
            options.exclusion, excludes ? Exclusion.SEEDS_AND_REVERSES : Exclusion.NONE);
    keepsHistory =
        options.exclusion == null
            && options.reverseTypes.isEmpty()
            && choice.split() != null
            && time.temporal()
            && time.asOf() == null;
    require(
        options.reverseTypes.isEmpty() || exclusion == Exclusion.SEEDS_AND_REVERSES,
        "a reverse type needs the exclusion %s, not %s",
        Exclusion.SEEDS_AND_REVERSES,
        exclusion);
    options.reverseTypes.forEach((type, reverse) -> checkReverse(types, type, reverse));
    parts("seeds", SeedArrays::seeds);
    parts("labels", SeedArrays::labels);
    if (time.temporal() && time.asOf() == null) {
      parts("times", SeedArrays::times);
    }
  }

  private static int typeOf(GraphTypes types, boolean edges, String name) {
    return edges ? types.edgeType(name) : types.nodeType(name);
  }

  private List<Run> runsOf(GraphTypes types, boolean edges, SeedOptions options) {
    List<String> names =
        lists.isEmpty() ? types.nodeNames() : lists.stream().map(SeedArrays::type).toList();
    List<Run> all = new ArrayList<>();
    long first = 0;
    for (String name : names) {
      int type = typeOf(types, edges, name);
      int source = edges ? types.source(type) : type;
      int destination = edges ? types.destination(type) : type;
      String reverse = options.reverseTypes.get(name);
      all.add(
          new Run(
              name,
              type,
              first,
              types.offset(source),
              types.nodeCount(source),
              types.offset(destination),
              types.nodeCount(destination),
              reverse == null ? ANY_TYPE : types.edgeType(reverse)));
      first += lists.isEmpty() ? types.nodeCount(type) : lists.get(all.size() - 1).seeds().rows();
    }
    return List.copyOf(all);
  }

  private static void checkReverse(GraphTypes types, String name, String reverseName) {
    int type = types.edgeType(name);
    int reverse = types.edgeType(reverseName);
    require(
        types.source(type) == types.destination(reverse)
            && types.destination(type) == types.source(reverse),
        "'%s' cannot be the reverse of '%s', since it does not join the same node types backwards",
        reverseName,
        name);
  }

  /** One array of each type that has seeds, in the items' order, or none if no type has it. */
  public List<StoredArray> parts(String what, Function<SeedArrays, @Nullable StoredArray> part) {
    List<SeedArrays> filled = lists.stream().filter(list -> list.seeds().rows() > 0).toList();
    List<SeedArrays> used = filled.isEmpty() ? lists.stream().limit(1).toList() : filled;
    List<StoredArray> arrays = used.stream().map(part).filter(Objects::nonNull).toList();
    require(
        arrays.isEmpty()
            || (arrays.size() == used.size()
                && arrays.stream().map(SeedPlan::rowLayout).distinct().count() == 1),
        "the %s of %s differ in type or width, or some are missing, so they cannot share a batch",
        what,
        used.stream().map(SeedArrays::type).toList());
    return arrays;
  }

  private static List<Object> rowLayout(StoredArray array) {
    return List.of(array.dtype(), Arrays.stream(array.shape()).skip(1).boxed().toList());
  }

  /** The labels of one type, which have the type and width of all. */
  public Optional<StoredArray> someLabels() {
    return parts("labels", SeedArrays::labels).stream().findFirst();
  }

  public boolean everyNode() {
    return lists.isEmpty();
  }

  public boolean excludes() {
    return exclusion != Exclusion.NONE;
  }

  /** The nodes that each seed brings: its own, and its negatives. */
  public long nodesPerSeed() {
    return (long) width + negatives;
  }

  /** The place in {@link #runs} of an item's type. */
  public int runOf(long item) {
    int low = 0;
    for (int high = runs.size(); high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (runs.get(middle).firstItem <= item) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The error for a seed that no node can be a negative of. */
  public GraphFeedException noNegative(long item) {
    Run run = runs.get(runOf(item));
    return new GraphFeedException(
        (avoidsTrueEdges
                ? "seed %d of '%s' has no negative that is not a true edge, since its source is"
                    + " linked to every destination; allow true edges among the negatives"
                : "seed %d of '%s' has no negative, since every destination is its own source or"
                    + " is later than the seed")
            .formatted(item - run.firstItem, run.name));
  }
}

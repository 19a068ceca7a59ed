package io.graphfeed.loader.internal.sample;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cpu.sample.HostBatch;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.neighbor.NeighborDraws;
import org.jspecify.annotations.Nullable;

/**
 * The runs of edges that a batch's nodes choose from, and how each chooses at the current hop. If
 * the plan has several lanes, a node has a segment for each edge type that it has in-edges of.
 * Otherwise it has exactly one.
 */
public final class Segments implements AutoCloseable {
  // A segment's traits. The first is that of one hop.
  private static final int HAS_CHOICE = 1;
  private static final int HIDES_EDGES = 2;
  private static final int UNTIMED = 4;

  // A segment's record: where each field is, counted in its own type.
  private static final int RECORD_BYTES = 32;
  private static final int BEGIN = 0;
  private static final int END = 1;
  private static final int TYPE = 4;
  private static final int TRAITS = 5;
  private static final int TAKE = 6;
  private static final int RULE = 7;

  private static final int COLUMN_BYTES = 16;

  private final boolean onePerNode;
  private final HopPlan plan;
  private final GraphTypes types;
  private final MappedGraph sources;
  private final @Nullable ExcludedEdges hidden;
  private final byte[] rulesByTraits = new byte[2 * UNTIMED];
  private final Scope scope = new Scope();
  private final HostBuffer buffer = scope.own(new HostBuffer(0));
  // Unless there is one per node: new nodes' columns, each node's first segment, and the reverse.
  private final HostBuffer columns = scope.own(new HostBuffer(0));
  private final HostBuffer firsts = scope.own(new HostBuffer(0));
  private final HostBuffer entries = scope.own(new HostBuffer(0));
  private long records;
  private int count;

  // Written so that the loads in warm() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  public Segments(BatchRecipe recipe, MappedGraph sources, @Nullable ExcludedEdges hidden) {
    this.plan = recipe.plan.hops;
    this.types = recipe.plan.types;
    this.sources = sources;
    this.hidden = hidden;
    onePerNode = plan.lanes == 1;
    for (int set = 0; set < rulesByTraits.length; set++) {
      rulesByTraits[set] =
          NeighborDraws.ruleFor(
              plan.options,
              (set & HAS_CHOICE) != 0,
              (set & HIDES_EDGES) != 0,
              (set & UNTIMED) == 0);
    }
  }

  /** Finds the segments of the entries from {@code from} on, and keeps those before. */
  public void find(HostBatch batch, int from, int to) {
    int kept = from == 0 ? 0 : first(from);
    if (onePerNode) {
      findWholeColumns(batch.nodes(), from, to);
    } else {
      count = kept;
      findRunsOfEachType(batch.nodes(), from, to);
    }
    if (plan.time.temporal()) {
      cutByTime(batch.address(BatchArray.NODE_TIMES), kept);
    }
    for (int entry = from; hidden != null && entry < to; entry++) {
      if (hidden.endAt(Memory.getIndex(batch.nodes(), entry, sources.wideIds))) {
        for (int segment = first(entry); segment < first(entry + 1); segment++) {
          addTrait(segment, HIDES_EDGES);
        }
      }
    }
  }

  private void findWholeColumns(long nodes, int from, int to) {
    count = to;
    records = buffer.reserve((long) RECORD_BYTES * to, (long) RECORD_BYTES * from);
    Memory.fill(record(from), (long) RECORD_BYTES * (to - from), (byte) 0);
    loadColumns(nodes, from, to, record(from), RECORD_BYTES);
    for (int entry = from; plan.typedSegments && types.several() && entry < to; entry++) {
      int type = types.incoming(types.typeOf(Memory.getIndex(nodes, entry, sources.wideIds)), 0);
      if (type == GraphTypes.NONE) {
        setRange(entry, begin(entry), begin(entry));
      } else {
        Memory.putInt(record(entry), TYPE, type);
      }
    }
  }

  // The first loop is kept bare, so that many of its cache misses overlap.
  private void loadColumns(long nodes, int from, int to, long target, long stride) {
    long indptr = sources.indptr.address();
    boolean wideIds = sources.wideIds;
    boolean wideOffsets = sources.wideOffsets;
    for (long entry = from, column = target; entry < to; entry++, column += stride) {
      long node = Memory.getIndex(nodes, entry, wideIds);
      Memory.putLong(column, BEGIN, Memory.getIndex(indptr, node, wideOffsets));
      Memory.putLong(column, END, Memory.getIndex(indptr, node + 1, wideOffsets));
    }
    long negativeIfBad = 0;
    for (long entry = from, column = target; entry < to; entry++, column += stride) {
      negativeIfBad |=
          sources.checkColumn(Memory.getLong(column, BEGIN), Memory.getLong(column, END));
    }
    MappedGraph.checkInRange(sources.indptr, negativeIfBad);
  }

  private void findRunsOfEachType(long nodes, int from, int to) {
    long column = columns.reserve((long) COLUMN_BYTES * (to - from), 0);
    long starts = firsts.reserve(Integer.BYTES * (to + 1L), (long) Integer.BYTES * from);
    loadColumns(nodes, from, to, column, COLUMN_BYTES);
    for (int entry = from; entry < to; entry++, column += COLUMN_BYTES) {
      Memory.putInt(starts, entry, count);
      int nodeType = types.typeOf(Memory.getIndex(nodes, entry, sources.wideIds));
      long end = Memory.getLong(column, END);
      int lane = 0;
      for (long begin = Memory.getLong(column, BEGIN), next; begin < end; begin = next, lane++) {
        int type = isLast(nodeType, lane) ? types.incoming(nodeType, lane) : sources.type(begin);
        checkType(type, nodeType, lane);
        lane = types.lane(type);
        next = isLast(nodeType, lane) ? end : sources.firstOfType(begin + 1, end, type + 1);
        add(entry, type, begin, next);
      }
    }
    Memory.putInt(starts, to, count);
  }

  private boolean isLast(int nodeType, int lane) {
    return lane + 1 == plan.lanes || types.incoming(nodeType, lane + 1) == GraphTypes.NONE;
  }

  private void checkType(int type, int nodeType, int leastLane) {
    boolean fits =
        type >= 0
            && type < types.edgeTypes()
            && types.destination(type) == nodeType
            && types.lane(type) >= leastLane;
    MappedGraph.checkInRange(requireNonNull(sources.types), fits ? 0 : -1);
  }

  private void add(int entry, int type, long begin, long end) {
    int segment = count;
    count = BatchRecipe.checkedCount(segment + 1L, "pairs of a node and an edge type");
    records = buffer.reserve((long) RECORD_BYTES * count, (long) RECORD_BYTES * segment);
    long owners = entries.reserve((long) Integer.BYTES * count, (long) Integer.BYTES * segment);
    Memory.putInt(owners, segment, entry);
    setRange(segment, begin, end);
    Memory.putInt(record(segment), TYPE, type);
    Memory.putInt(record(segment), TRAITS, 0);
  }

  private void cutByTime(long times, int first) {
    for (int segment = first; segment < count; segment++) {
      if ((segment - first) % Long.SIZE == 0) {
        warm(segment, Math.min(count, segment + Long.SIZE));
      }
      long time = Memory.getLong(times, entry(segment));
      long begin = begin(segment);
      long end = sources.firstAtTime(begin, end(segment), plan.time.endOfPast(time));
      if (begin < end && Memory.getLong(sources.times, begin) == GraphTypes.NO_TIME) {
        addTrait(segment, UNTIMED);
      } else if (plan.time.window() > 0) {
        begin = sources.firstAtTime(begin, end, plan.time.windowStart(time));
      }
      setRange(segment, begin, end);
    }
  }

  // A search waits for each load, so the first steps of many are loaded together.
  private void warm(int from, int to) {
    long sum = 0;
    for (int segment = from; segment < to; segment++) {
      long degree = degree(segment);
      for (int quarter = 0; quarter < 4 && degree > 0; quarter++) {
        sum += Memory.getLong(sources.times, begin(segment) + ((degree * quarter) >> 2));
      }
    }
    sink = sum;
  }

  /**
   * Decides the rules, where entries before {@code firstEntry} take nothing. Returns the most
   * edges.
   */
  public int planHop(int hop, int firstEntry) {
    int first = first(firstEntry);
    for (int segment = 0; segment < first; segment++) {
      Memory.putInt(record(segment), TAKE, 0);
    }
    boolean replace = plan.options.replace;
    long total = 0;
    for (int segment = first; segment < count; segment++) {
      long fanout = plan.fanout(hop, type(segment));
      long degree = degree(segment);
      long shortfall = (fanout & Long.MAX_VALUE) - degree;
      boolean draws = replace && fanout >= 0;
      long take = draws ? fanout & (-degree >> 63) : degree + (shortfall & (shortfall >> 63));
      int choice = draws ? HAS_CHOICE : (int) (shortfall >>> 63);
      Memory.putInt(record(segment), TAKE, (int) take);
      Memory.putInt(record(segment), RULE, rulesByTraits[traits(segment) | choice]);
      total += take;
    }
    return BatchRecipe.checkedCount(total, "edges in one hop");
  }

  private long record(long segment) {
    return records + RECORD_BYTES * segment;
  }

  private void setRange(int segment, long begin, long end) {
    Memory.putLong(record(segment), BEGIN, begin);
    Memory.putLong(record(segment), END, end);
  }

  private int traits(int segment) {
    return Memory.getInt(record(segment), TRAITS);
  }

  private void addTrait(int segment, int trait) {
    Memory.putInt(record(segment), TRAITS, traits(segment) | trait);
  }

  public int count() {
    return count;
  }

  /** An entry's first segment. The next entry's ends them, also after the last. */
  public int first(int entry) {
    return onePerNode ? entry : Memory.getInt(firsts.address(), entry);
  }

  public int entry(int segment) {
    return onePerNode ? segment : Memory.getInt(entries.address(), segment);
  }

  public long begin(int segment) {
    return Memory.getLong(record(segment), BEGIN);
  }

  long end(int segment) {
    return Memory.getLong(record(segment), END);
  }

  public long degree(int segment) {
    return end(segment) - begin(segment);
  }

  /** 0 if it mixes types. */
  public int type(int segment) {
    return Memory.getInt(record(segment), TYPE);
  }

  public boolean hidesEdges(int segment) {
    return (traits(segment) & HIDES_EDGES) != 0;
  }

  /** The most edges that it takes. If that is 0, it has no rule. */
  public int take(int segment) {
    return Memory.getInt(record(segment), TAKE);
  }

  /** One of those in {@link NeighborDraws}. */
  public byte rule(int segment) {
    return (byte) Memory.getInt(record(segment), RULE);
  }

  @Override
  public void close() {
    scope.close();
  }
}

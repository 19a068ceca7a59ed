package io.graphfeed.loader.internal.sample;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.memory.PageReads;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.graph.GraphTypes;
import org.jspecify.annotations.Nullable;

/**
 * The ranges of in-edges that a batch's nodes choose from. A node has one segment or, if fanouts
 * are per edge type, one for each type that it has in-edges of. In temporal sampling, a segment of
 * one type holds only the edges from its seed's past.
 */
public final class Segments implements AutoCloseable {
  // A segment's record has three int64 and two int32. Each index counts in its field's own type.
  private static final int RECORD_BYTES = 32;
  private static final int BEGIN = 0;
  private static final int END = 1;
  private static final int NODE = 2;
  private static final int TYPE = 6;
  private static final int FLAGS = 7;

  private static final int HAS_EXCLUSIONS = 1;
  private static final int UNTIMED = 2;
  // Nodes whose pages and cache lines are loaded together.
  private static final int GROUP = 256;

  public final HopPlan plan;
  public final MappedGraph graph;
  public final @Nullable ExcludedEdges excluded;
  public final PageReads pages;
  private final GraphTypes types;
  private final boolean onePerNode;
  private final long[] keysByType;
  private final Scope scope = new Scope();
  private final HostBuffer buffer = scope.own(new HostBuffer(0));

  // Unless there is one per node: new nodes' columns, each node's first segment, and the reverse.
  private final HostBuffer columns = scope.own(new HostBuffer(0));
  private final HostBuffer firsts = scope.own(new HostBuffer(0));
  private final HostBuffer positions = scope.own(new HostBuffer(0));

  private long records;
  private long nodeTimes;
  // Unless 0, an int32 for each node: its position in the batch, of which the nodes are only some.
  private long batchPositions;
  private int count;
  private int firstOfHop;

  // Written so that the loads in prefetch() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  public Segments(HopPlan plan, MappedGraph graph, @Nullable ExcludedEdges excluded) {
    this.plan = plan;
    this.graph = graph;
    this.excluded = excluded;
    pages = new PageReads(graph.isPaged());
    types = plan.types;
    onePerNode = plan.segmentsPerNode == 1;
    keysByType = new long[Math.max(1, types.edgeTypes())];
  }

  /** Finds the segments of a batch's nodes at these positions, and keeps those before. */
  public void startHop(long hopKey, long nodes, long times, int from, int to) {
    for (int type = 0; type < keysByType.length; type++) {
      keysByType[type] = Hash.at(hopKey, type);
    }
    nodeTimes = times;
    int kept = from == 0 ? 0 : first(from);
    firstOfHop = plan.fromNewNodes() ? kept : 0;
    if (onePerNode) {
      findWholeColumns(nodes, from, to);
    } else {
      count = kept;
      splitColumnsByType(nodes, from, to);
    }
    if (plan.time.temporal() && plan.typedSegments) {
      keepPast(kept);
    }
    for (int segment = kept; excluded != null && segment < count; segment++) {
      if (excluded.endAt(node(segment))) {
        addFlag(segment, HAS_EXCLUSIONS);
      }
    }
  }

  /** Finds the segments of some of a batch's nodes, whose positions there are listed as int32. */
  public void startPartOfHop(long hopKey, long nodes, long times, long positions, int count) {
    batchPositions = positions;
    startHop(hopKey, nodes, times, 0, count);
  }

  private void findWholeColumns(long nodes, int from, int to) {
    count = to;
    records = buffer.reserve((long) RECORD_BYTES * to, (long) RECORD_BYTES * from);
    Memory.fill(record(from), (long) RECORD_BYTES * (to - from), (byte) 0);
    loadColumns(nodes, from, to, record(from));
    for (int segment = from; plan.typedSegments && types.several() && segment < to; segment++) {
      int type = types.incoming(types.typeOf(node(segment)), 0);
      if (type == GraphTypes.NONE) {
        setRange(segment, begin(segment), begin(segment));
      } else {
        Memory.putInt(record(segment), TYPE, type);
      }
    }
  }

  private void loadColumns(long nodes, int from, int to, long target) {
    for (int first = from; first < to; first += GROUP) {
      int end = Math.min(to, first + GROUP);
      for (int i = pages.startGroup() ? first : end; i < end; i++) {
        long node = Memory.getIndex(nodes, i, graph.wideIds);
        pages.ask(graph.offsets, graph.wideOffsets ? Long.BYTES : Integer.BYTES, node, node + 2);
      }
      loadGroup(nodes, first, end, target + (long) RECORD_BYTES * (first - from));
    }
  }

  // The first loop is kept bare, so that many of its cache misses overlap.
  private void loadGroup(long nodes, int from, int to, long target) {
    long indptr = graph.offsets;
    boolean wideIds = graph.wideIds;
    boolean wideOffsets = graph.wideOffsets;
    for (long i = from, column = target; i < to; i++, column += RECORD_BYTES) {
      long node = Memory.getIndex(nodes, i, wideIds);
      Memory.putLong(column, NODE, node);
      Memory.putLong(column, BEGIN, Memory.getIndex(indptr, node, wideOffsets));
      Memory.putLong(column, END, Memory.getIndex(indptr, node + 1, wideOffsets));
    }
    long negativeIfBad = 0;
    for (long i = from, column = target; i < to; i++, column += RECORD_BYTES) {
      negativeIfBad |=
          graph.checkColumn(Memory.getLong(column, BEGIN), Memory.getLong(column, END));
    }
    MappedGraph.checkInRange(graph.indptr, negativeIfBad);
  }

  private void splitColumnsByType(long nodes, int from, int to) {
    long column = columns.reserve((long) RECORD_BYTES * (to - from), 0);
    long starts = firsts.reserve(Integer.BYTES * (to + 1L), (long) Integer.BYTES * from);
    loadColumns(nodes, from, to, column);
    for (int position = from; position < to; position++, column += RECORD_BYTES) {
      if ((position - from) % GROUP == 0) {
        prefetchTypes(column, Math.min(GROUP, to - position));
      }
      Memory.putInt(starts, position, count);
      long node = Memory.getLong(column, NODE);
      int nodeType = types.typeOf(node);
      long end = Memory.getLong(column, END);
      int lane = 0;
      for (long begin = Memory.getLong(column, BEGIN), next; begin < end; begin = next, lane++) {
        int type = isLast(nodeType, lane) ? types.incoming(nodeType, lane) : graph.type(begin);
        checkType(type, nodeType, lane);
        lane = types.lane(type);
        next = isLast(nodeType, lane) ? end : graph.firstOfType(begin + 1, end, type + 1);
        add(position, node, type, begin, next);
      }
    }
    Memory.putInt(starts, to, count);
  }

  private void prefetchTypes(long first, int nodes) {
    long last = first + (long) RECORD_BYTES * nodes;
    for (long column = pages.startGroup() ? first : last; column < last; column += RECORD_BYTES) {
      pages.ask(
          graph.typesAddress,
          graph.typeBytes,
          Memory.getLong(column, BEGIN),
          Memory.getLong(column, END));
    }
    long sum = 0;
    for (long column = first; column < last; column += RECORD_BYTES) {
      long begin = Memory.getLong(column, BEGIN);
      long degree = Memory.getLong(column, END) - begin;
      for (int quarter = 0; quarter < 4 && degree > 0; quarter++) {
        sum += graph.type(begin + ((degree * quarter) >> 2));
      }
    }
    sink = sum;
  }

  private boolean isLast(int nodeType, int lane) {
    return lane + 1 == plan.segmentsPerNode
        || types.incoming(nodeType, lane + 1) == GraphTypes.NONE;
  }

  private void checkType(int type, int nodeType, int leastLane) {
    boolean fits =
        type >= 0
            && type < types.edgeTypes()
            && types.destination(type) == nodeType
            && types.lane(type) >= leastLane;
    MappedGraph.checkInRange(requireNonNull(graph.types), fits ? 0 : -1);
  }

  private void add(int position, long node, int type, long begin, long end) {
    int segment = count;
    count = HopSize.checkedCount(segment + 1L, "pairs of a node and an edge type");
    records = buffer.reserve((long) RECORD_BYTES * count, (long) RECORD_BYTES * segment);
    long owners = positions.reserve((long) Integer.BYTES * count, (long) Integer.BYTES * segment);
    Memory.putInt(owners, segment, position);
    setRange(segment, begin, end);
    Memory.putLong(record(segment), NODE, node);
    Memory.putInt(record(segment), TYPE, type);
    Memory.putInt(record(segment), FLAGS, 0);
  }

  private void keepPast(int first) {
    for (int segment = first; segment < count; segment++) {
      if ((segment - first) % Long.SIZE == 0) {
        prefetch(segment, Math.min(count, segment + Long.SIZE));
      }
      long time = time(segment);
      long begin = begin(segment);
      long end = graph.firstAtTime(begin, end(segment), plan.time.endOfPast(time));
      if (!graph.hasTimes(begin, end)) {
        addFlag(segment, UNTIMED);
      }
      setRange(segment, graph.firstInWindow(begin, end, plan.windows[type(segment)], time), end);
    }
  }

  // A search waits for each load, so the first steps of many are loaded together.
  private void prefetch(int from, int to) {
    for (int segment = pages.startGroup() ? from : to; segment < to; segment++) {
      pages.ask(graph.times, Long.BYTES, begin(segment), end(segment));
    }
    long sum = 0;
    for (int segment = from; segment < to; segment++) {
      long degree = degree(segment);
      for (int quarter = 0; quarter < 4 && degree > 0; quarter++) {
        sum += Memory.getLong(graph.times, begin(segment) + ((degree * quarter) >> 2));
      }
    }
    sink = sum;
  }

  private long record(long segment) {
    return records + RECORD_BYTES * segment;
  }

  private void setRange(int segment, long begin, long end) {
    Memory.putLong(record(segment), BEGIN, begin);
    Memory.putLong(record(segment), END, end);
  }

  private void addFlag(int segment, int flag) {
    Memory.putInt(record(segment), FLAGS, Memory.getInt(record(segment), FLAGS) | flag);
  }

  public int count() {
    return count;
  }

  /** The segments before this one take no edges at the current hop. */
  public int firstOfHop() {
    return firstOfHop;
  }

  /** The first segment of the node at a position, or {@link #count} after the last node. */
  public int first(int position) {
    return onePerNode ? position : Memory.getInt(firsts.address(), position);
  }

  /** The position of its node in the batch. */
  public int position(int segment) {
    return onePerNode ? segment : Memory.getInt(positions.address(), segment);
  }

  public long node(int segment) {
    return Memory.getLong(record(segment), NODE);
  }

  /** In temporal sampling, the time of the seed that it serves. */
  public long time(int segment) {
    return Memory.getLong(nodeTimes, position(segment));
  }

  /** The hash key of its draws at the current hop. */
  public long key(int segment) {
    int position = position(segment);
    return Hash.at(
        keysByType[type(segment)],
        batchPositions == 0 ? position : Memory.getInt(batchPositions, position));
  }

  public long begin(int segment) {
    return Memory.getLong(record(segment), BEGIN);
  }

  public long end(int segment) {
    return Memory.getLong(record(segment), END);
  }

  public long degree(int segment) {
    return end(segment) - begin(segment);
  }

  /** Its edge type, or 0 if it mixes types. */
  public int type(int segment) {
    return Memory.getInt(record(segment), TYPE);
  }

  public int typeOf(int segment, long edge) {
    return plan.typedSegments ? type(segment) : graph.type(edge);
  }

  boolean hasTimes(int segment) {
    return (Memory.getInt(record(segment), FLAGS) & UNTIMED) == 0;
  }

  /** Whether its node is the destination of an excluded edge. */
  public boolean hasExclusions(int segment) {
    return (Memory.getInt(record(segment), FLAGS) & HAS_EXCLUSIONS) != 0;
  }

  public boolean excludes(int segment, long edge) {
    return excluded != null
        && hasExclusions(segment)
        && !(plan.keepsHistory && graph.time(edge) < time(segment))
        && excluded.contains(graph.source(edge), node(segment), typeOf(segment, edge));
  }

  @Override
  public void close() {
    scope.close();
  }
}

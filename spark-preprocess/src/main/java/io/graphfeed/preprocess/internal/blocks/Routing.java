package io.graphfeed.preprocess.internal.blocks;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import scala.Tuple2;

/** Groups a block's rows by the part of a {@link BlockShuffle} that each goes to. */
public final class Routing {
  /** The part of an item that is not sent. */
  public static final int NOWHERE = -1;

  private final int[] partOf;
  private final int[] counts;
  private int[][] items = {};

  /** Takes over {@code partOf}. */
  public Routing(int[] partOf, int parts) {
    this.partOf = partOf;
    this.counts = new int[parts];
    for (int part : partOf) {
      if (part != NOWHERE) {
        counts[part]++;
      }
    }
  }

  public static Routing of(int items, int parts, IntUnaryOperator partOf) {
    int[] targets = new int[items];
    Arrays.setAll(targets, partOf);
    return new Routing(targets, parts);
  }

  /** The items that go to a part, in ascending order. */
  public int[] items(int part) {
    if (items.length == 0) {
      int[][] groups = new int[counts.length][];
      Arrays.setAll(groups, p -> new int[counts[p]]);
      int[] filled = new int[counts.length];
      for (int item = 0; item < partOf.length; item++) {
        if (partOf[item] != NOWHERE) {
          groups[partOf[item]][filled[partOf[item]]++] = item;
        }
      }
      items = groups;
    }
    return items[part];
  }

  /**
   * Each part's entries of a column, if all are sent. One pass is faster than a selection per part.
   */
  public LongList[] scatter(LongList column) {
    LongList[] parts = new LongList[counts.length];
    Arrays.setAll(parts, part -> new LongList(counts[part]));
    for (int item = 0; item < partOf.length; item++) {
      parts[partOf[item]].add(column.get(item));
    }
    return parts;
  }

  /** A block for each part that has items, addressed to {@code firstPart} plus that part. */
  public <B> List<Tuple2<Integer, B>> pack(int firstPart, IntFunction<B> packer) {
    return IntStream.range(0, counts.length)
        .filter(part -> counts[part] > 0)
        .mapToObj(part -> new Tuple2<>(firstPart + part, packer.apply(part)))
        .toList();
  }
}

package io.graphfeed.preprocess.internal.numbering;

import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.rejects.Reject;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Counts the rows that name an id which is not a node, and keeps examples for the message.
 *
 * @param examples the first such ids in id order, each with its node type
 */
public record UnknownIds(long rows, List<Example> examples) implements Serializable {
  public static final int EXAMPLES = 5;
  public static final UnknownIds NONE = new UnknownIds(0, List.of());

  /** One id. */
  public record Example(String type, String id) implements Serializable {}

  /** The ids that have no row, counted as {@code count} rows. */
  public static UnknownIds among(String type, IdList ids, LongList rows, long count) {
    int[] missing =
        ids.sorted(IntStream.range(0, ids.size()).filter(i -> rows.get(i) == NumberedIds.NO_ROW));
    return new UnknownIds(
        count,
        Arrays.stream(missing)
            .limit(EXAMPLES)
            .mapToObj(i -> new Example(type, ids.get(i, new Id()).toString()))
            .toList());
  }

  /** Why such a row is rejected. */
  public static String reason(String type) {
    return "the id is not a node of the type '" + type + "'";
  }

  public static Reject reject(String file, String type, String id, String row) {
    return new Reject(file, null, null, id, reason(type), row);
  }

  public UnknownIds plus(UnknownIds other) {
    return new UnknownIds(
        rows + other.rows,
        Stream.concat(examples.stream(), other.examples.stream())
            .distinct()
            .sorted(
                Comparator.comparing(Example::type).thenComparing(e -> Id.of(e.id), Id::compare))
            .limit(EXAMPLES)
            .toList());
  }

  /** Such as {@code ids that are not in nodes.csv, such as '9', '02'}. */
  public String describe(UnaryOperator<String> declarationOfType) {
    return "ids that are not in %s, such as %s"
        .formatted(
            examples.stream()
                .map(example -> declarationOfType.apply(example.type))
                .distinct()
                .collect(Collectors.joining(" or ")),
            examples.stream().map(e -> Rows.quote(e.id)).collect(Collectors.joining(", ")));
  }
}

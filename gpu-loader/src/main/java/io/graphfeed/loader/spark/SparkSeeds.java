package io.graphfeed.loader.spark;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.Seeds;
import io.graphfeed.loader.internal.graph.TypeChoice;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Takes {@link Seeds} from a DataFrame of original ids, which Spark joins with the id map.
 *
 * <pre>{@code
 * Seeds seeds = SparkSeeds.nodes(users, "user_id").type("user").label("churned").collect(data);
 * }</pre>
 */
public final class SparkSeeds {
  /** The most ids, labels, times and negatives together. The driver and each task hold them. */
  public static final int MAX_VALUES = 10_000_000;

  private final Dataset<Row> frame;
  private final List<String> ends;
  private @Nullable String type;
  private @Nullable String label;
  private @Nullable String time;
  private @Nullable String negatives;

  private SparkSeeds(Dataset<Row> frame, String... ends) {
    this.frame = frame;
    this.ends = List.of(ends);
  }

  /** The column holds text or integers. */
  public static SparkSeeds nodes(Dataset<Row> frame, String idColumn) {
    return new SparkSeeds(frame, idColumn);
  }

  public static SparkSeeds edges(
      Dataset<Row> frame, String sourceColumn, String destinationColumn) {
    return new SparkSeeds(frame, sourceColumn, destinationColumn);
  }

  /** The node or edge type. It is needed where the dataset has several. */
  public SparkSeeds type(String type) {
    this.type = type;
    return this;
  }

  /** Integers and booleans are classes. Other numbers, and arrays of numbers, become float32. */
  public SparkSeeds label(String column) {
    this.label = column;
    return this;
  }

  /** Dates, timestamps, or integers in the unit of the dataset's times. */
  public SparkSeeds time(String column) {
    this.time = column;
    return this;
  }

  /** For edges: arrays of one length, with the ids of other destinations. */
  public SparkSeeds negatives(String column) {
    require(ends.size() == 2, "only seeds that are edges have negatives");
    this.negatives = column;
    return this;
  }

  /**
   * Runs the join. The seeds are this dataset's rows, with repeats kept, and sorted by row, then
   * negatives, time and label, so that partitioning does not change them.
   */
  public Seeds collect(GraphDataset dataset) {
    return collect(dataset, MAX_VALUES);
  }

  Seeds collect(GraphDataset dataset, int maxValues) {
    boolean edges = ends.size() == 2;
    String named = TypeChoice.choose(dataset, edges, type);
    List<String> endTypes = TypeChoice.ends(dataset, edges, named);
    SeedColumns columns = new SeedColumns(frame, ends, negatives, time, label);
    SeedCollector collector = new SeedCollector(columns, endTypes, maxValues);
    collector.checkCount(SeedJoin.countUpTo(frame, collector.maxSeeds()));
    SeedJoin.rows(columns.selected(), dataset, endTypes)
        .toLocalIterator()
        .forEachRemaining(collector::add);
    return Seeds.of(collector.finish(named));
  }
}

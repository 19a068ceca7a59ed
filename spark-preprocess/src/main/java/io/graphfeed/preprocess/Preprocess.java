package io.graphfeed.preprocess;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.preprocess.internal.Job;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.SplitSpec;
import io.graphfeed.preprocess.internal.TableJob;
import io.graphfeed.preprocess.internal.graphbolt.GraphBoltJob;
import io.graphfeed.preprocess.internal.source.FrameSource;
import io.graphfeed.preprocess.internal.source.Source;
import io.graphfeed.preprocess.internal.storage.Location;
import io.graphfeed.preprocess.internal.storage.Outputs;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A Spark job that writes a dataset with one node type and one edge type.
 *
 * <pre>{@code
 * GraphDataset data = Preprocess.with(spark)
 *     .nodes("paper", papers, n -> n.id("id").features("feat", "embedding").label("topic"))
 *     .edges("paper:cites:paper", citations, e -> e.src("from").dst("to").undirected())
 *     .split(0.8, 0.1, 0.1).writeTo(uri).open();
 * }</pre>
 *
 * <p>Each input is scanned once. The same rows give the same arrays, in whatever order and however
 * many partitions they come.
 */
public final class Preprocess {
  private final SparkSession spark;
  private TableJob.@Nullable Nodes nodes;
  private TableJob.@Nullable Edges edges;
  private @Nullable Job graphBolt;
  private double @Nullable [] shares;
  private long seed;
  private boolean overwrite;
  private boolean forDgl = true;
  private Consumer<String> progress = message -> {};

  private Preprocess(SparkSession spark) {
    this.spark = spark;
  }

  public static Preprocess with(SparkSession spark) {
    return new Preprocess(spark);
  }

  /** The node table. Without one, the nodes are the ids that the edges name. */
  public Preprocess nodes(String type, Dataset<Row> table, UnaryOperator<NodeOptions> options) {
    return nodes(type, new FrameSource(table, "the node table"), options);
  }

  public Preprocess nodes(String type, FileTable table, UnaryOperator<NodeOptions> options) {
    return nodes(type, table.source(spark), options);
  }

  private Preprocess nodes(String type, Source source, UnaryOperator<NodeOptions> options) {
    require(nodes == null, "a graph has one node table; union the tables first");
    nodes = new TableJob.Nodes(type, source, options.apply(new NodeOptions()).spec());
    return this;
  }

  /** The edge table, whose type is spelt {@code source:relation:destination}. */
  public Preprocess edges(String type, Dataset<Row> table, UnaryOperator<EdgeOptions> options) {
    return edges(type, new FrameSource(table, "the edge table"), options);
  }

  public Preprocess edges(String type, FileTable table, UnaryOperator<EdgeOptions> options) {
    return edges(type, table.source(spark), options);
  }

  private Preprocess edges(String type, Source source, UnaryOperator<EdgeOptions> options) {
    require(edges == null, "a graph has one edge table; union the tables first");
    edges = new TableJob.Edges(type, source, options.apply(new EdgeOptions()).spec());
    return this;
  }

  /** Takes the graph, features and tasks from a raw GraphBolt {@code metadata.yaml}. */
  public Preprocess graphBolt(String metadataPath, UnaryOperator<EdgeOptions> options) {
    graphBolt = GraphBoltJob.read(spark, metadataPath, options.apply(new EdgeOptions()).spec());
    return this;
  }

  /**
   * The shares of the nodes, or of the labelled ones, in each split. A node's split depends only on
   * its id and the seed. Default: 0.8, 0.1, 0.1 if there are labels, and otherwise no task.
   */
  public Preprocess split(double train, double validation, double test) {
    this.shares = SplitSpec.checkedShares(train, validation, test);
    return this;
  }

  /** Seeds the split. Default: 0. */
  public Preprocess seed(long seed) {
    this.seed = seed;
    return this;
  }

  /** Replaces a dataset at the output path, once the new one is whole. */
  public Preprocess overwrite() {
    this.overwrite = true;
    return this;
  }

  /** Leaves out GraphBolt's files, which hold the topology three more times. */
  public Preprocess withoutDgl() {
    this.forDgl = false;
    return this;
  }

  /** Receives a line for each stage, and for each choice made about an input. */
  public Preprocess onProgress(Consumer<String> listener) {
    this.progress = listener;
    return this;
  }

  /** Takes a local path, or a URI on any Hadoop file system. */
  public PreprocessResult writeTo(String location) {
    return writeTo(Location.of(spark, location));
  }

  public PreprocessResult writeTo(URI location) {
    return writeTo(location.getScheme() == null ? location.getPath() : location.toString());
  }

  /**
   * Runs the job. The driver and every executor must see the folder at this path. If the job fails
   * or is killed, an earlier dataset there stays whole.
   *
   * @throws BadInputException if the data is at fault
   */
  public PreprocessResult writeTo(Path directory) {
    return writeTo(Location.of(directory));
  }

  private PreprocessResult writeTo(Location location) {
    Job job = job();
    try (DatasetWriter writer = location.begin(overwrite);
        Run run = new Run(spark, writer, forDgl, progress)) {
      long dropped = job.write(run);
      run.stage("Committing");
      Outputs.commit(run, job.name().orElse(location.name()), dropped, job.description());
      return new PreprocessResult(Path.of(location.toString()), dropped);
    } catch (Exception failure) {
      // Spark wraps a task's exception in its own, which is checked but undeclared.
      GraphFeedException known = GraphFeedException.findIn(failure);
      if (known != null) {
        throw known;
      }
      throw failure;
    }
  }

  private Job job() {
    if (graphBolt != null) {
      require(
          nodes == null && edges == null && shares == null,
          "a GraphBolt metadata.yaml brings its own nodes, edges and splits");
      return graphBolt;
    }
    if (edges == null) {
      throw new InvalidOptionException("the job has no edge table");
    }
    SplitSpec split = shares == null ? null : new SplitSpec(shares, seed);
    if (split == null && nodes != null && nodes.spec().label() != null) {
      split = new SplitSpec(new double[] {0.8, 0.1, 0.1}, seed);
    }
    return new TableJob(nodes, edges, split);
  }
}

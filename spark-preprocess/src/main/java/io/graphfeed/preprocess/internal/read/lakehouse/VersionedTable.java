package io.graphfeed.preprocess.internal.read.lakehouse;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.preprocess.BadInputException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TimeTravelSpec;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product;

/**
 * A Delta, Iceberg, Hudi or sink table in a query plan, which can be pinned to one version. The
 * tables' libraries are the user's, so they are known by name and called by reflection.
 *
 * @param identity equal for all uses of the table
 * @param latest finds its current version
 * @param at given what {@code latest} found for any use, makes this use read that
 */
record VersionedTable(Object identity, Supplier<Object> latest, Pin at) {
  interface Pin {
    LogicalPlan version(Object version);
  }

  /** Empty for other leaves, and for a use that names its version. */
  static Optional<VersionedTable> of(LogicalPlan leaf) {
    if (leaf instanceof LogicalRelation use && use.relation() instanceof HadoopFsRelation files) {
      return switch (files.location().getClass().getSimpleName()) {
        case "TahoeLogFileIndex" -> delta(use, files);
        case "MetadataLogFileIndex", "HoodieFileIndex" -> Optional.of(listed(use, files));
        default -> Optional.empty();
      };
    }
    return leaf instanceof DataSourceV2Relation use
            && use.table().getClass().getName().equals("org.apache.iceberg.spark.source.SparkTable")
        ? iceberg(use)
        : Optional.empty();
  }

  /** A sink's or a Hudi table's index holds the version that it found when it was made. */
  private static VersionedTable listed(LogicalRelation use, HadoopFsRelation files) {
    return new VersionedTable(
        List.of(require(files.location(), "rootPaths"), files.schema(), files.options()),
        () -> files,
        first -> copy(use, part -> part instanceof HadoopFsRelation ? first : part));
  }

  private static Optional<VersionedTable> delta(LogicalRelation use, HadoopFsRelation files) {
    FileIndex index = files.location();
    if (Boolean.TRUE.equals(call(index, "isTimeTravelQuery"))) {
      return Optional.empty();
    }
    Pin pin =
        snapshot -> {
          // It fails if the schema has changed under this DataFrame.
          require(index, "getSnapshot");
          Object analysed = require(index, "snapshotAtAnalysis");
          Object[] parts =
              partsOf(index)
                  .map(part -> part == analysed ? snapshot : part instanceof Boolean ? true : part)
                  .toArray();
          HadoopFsRelation fixed =
              new HadoopFsRelation(
                  (FileIndex) require(index, "copy", parts),
                  files.partitionSchema(),
                  files.dataSchema(),
                  files.bucketSpec(),
                  files.fileFormat(),
                  files.options(),
                  files.sparkSession());
          return copy(use, part -> part instanceof HadoopFsRelation ? fixed : part);
        };
    Object folder = require(require(index, "deltaLog"), "dataPath");
    return Optional.of(new VersionedTable(folder, () -> require(index, "getSnapshot"), pin));
  }

  private static Optional<VersionedTable> iceberg(DataSourceV2Relation use) {
    // From Spark 4.1, a loaded table is one version. Before, it follows the latest.
    boolean loadsVersion = MethodUtils.getAccessibleMethod(Table.class, "version") != null;
    boolean namesVersion =
        use.options().keySet().stream()
                .anyMatch(key -> key.matches(".*(snapshot|branch|tag|as-?of).*"))
            || partsOf(use)
                .anyMatch(
                    p -> p instanceof Option<?> o && o.exists(TimeTravelSpec.class::isInstance))
            || (!loadsVersion
                && (call(use.table(), "snapshotId") != null
                    || call(use.table(), "branch") != null));
    if (namesVersion
        || use.catalog().isEmpty()
        || use.identifier().isEmpty()
        || !(use.catalog().get() instanceof TableCatalog catalog)) {
      return Optional.empty();
    }
    Identifier name = use.identifier().get();
    Pin pin =
        table -> {
          if (!List.of(((Table) table).columns()).containsAll(List.of(use.table().columns()))) {
            throw new BadInputException(
                use.name(),
                "the job reads it more than once, and its columns have changed since its last"
                    + " snapshot or since a DataFrame was made; name a snapshot with VERSION AS OF");
          }
          // Without its catalog and name, Spark cannot load it afresh.
          return copy(
              use,
              part ->
                  part instanceof Table ? table : part instanceof Option ? Option.empty() : part);
        };
    return Optional.of(
        new VersionedTable(
            List.of(catalog.name(), name.toString()),
            () -> load(catalog, name, loadsVersion),
            pin));
  }

  private static Table load(TableCatalog catalog, Identifier name, boolean loadsVersion) {
    try {
      Table table = catalog.loadTable(name);
      Object snapshot = loadsVersion ? null : call(require(table, "table"), "currentSnapshot");
      return snapshot == null
          ? table
          : catalog.loadTable(name, require(snapshot, "snapshotId").toString());
    } catch (NoSuchTableException e) {
      throw new BadInputException(name.toString(), "the table is no longer in its catalog");
    }
  }

  // Through Scala's Product, since the constructors differ between versions of Spark.
  private static LogicalPlan copy(LogicalPlan leaf, UnaryOperator<Object> change) {
    return leaf.makeCopy(partsOf(leaf).map(change).toArray());
  }

  private static Stream<Object> partsOf(Object caseClass) {
    Product product = (Product) caseClass;
    return IntStream.range(0, product.productArity()).mapToObj(product::productElement);
  }

  static Object require(Object target, String method, Object... arguments) {
    return Objects.requireNonNull(call(target, method, arguments), method);
  }

  private static @Nullable Object call(Object target, String method, Object... arguments) {
    try {
      return MethodUtils.invokeMethod(target, method, arguments);
    } catch (ReflectiveOperationException e) {
      throw new GraphFeedException(
          "cannot fix the version of a table that the job reads more than once; name one with"
              + " VERSION AS OF ("
              + ExceptionUtils.getRootCauseMessage(e)
              + ")",
          e);
    }
  }
}

package io.graphfeed.loader.spark.internal.table.content;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Seeds;
import io.graphfeed.loader.internal.options.EpochRange;
import io.graphfeed.loader.internal.options.FailureMessage;
import io.graphfeed.loader.internal.options.LoaderOptions;
import io.graphfeed.loader.internal.options.RankOptions;
import io.graphfeed.loader.internal.options.SeedFileReader;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.ValueType;
import io.graphfeed.loader.internal.views.ExtraView;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.slf4j.LoggerFactory;

/** The loader, epochs and views that the options of a SQL table of batches ask for. */
public record BatchRequest(
    LoaderBuilder options, EpochRange epochs, List<ExtraView> views, int shares)
    implements Serializable {

  private static final Optional<SeedFileReader> SEED_FILES =
      ServiceLoader.load(SeedFileReader.class, BatchRequest.class.getClassLoader()).findFirst();
  private static final Option<List<ExtraView>> VIEWS =
      Option.of(
          "views",
          "VIEW",
          ValueType.choice(ExtraView.values()).commaSeparated(),
          "Columns that are computed on request.");
  private static final Option<List<ExtraView>> DUMP_VIEWS =
      Option.of("dump-views", "VIEW", VIEWS.type(), "The same, by the name of the flag.");

  /** Unless the options say, there are {@code slots} shares, or one per batch if that is fewer. */
  public static BatchRequest of(Map<String, String> keys, GraphDataset data, int slots) {
    List<Option<?>> known =
        Option.concat(
            LoaderOptions.ALL,
            EpochRange.ALL,
            SEED_FILES.map(SeedFileReader::options).orElse(List.of()),
            List.of(VIEWS, DUMP_VIEWS, TableKeys.PARTITIONS));
    OptionValues given = TableKeys.read(known, keys, "the batches table");
    require(
        !given.has(RankOptions.RANK) && !given.has(RankOptions.RANKS),
        "the batches table has no ranks; its tasks share each epoch, so set 'partitions'");
    try {
      return of(given, data, slots);
    } catch (InvalidOptionException e) {
      // The loader's own checks name its methods.
      throw new InvalidOptionException(FailureMessage.of(e).error());
    }
  }

  private static BatchRequest of(OptionValues given, GraphDataset data, int slots) {
    LoaderOptions options = LoaderOptions.of(given);
    options.overridden().forEach(LoggerFactory.getLogger(BatchRequest.class)::warn);
    Seeds seeds = SEED_FILES.flatMap(files -> files.read(given, data)).orElse(null);
    LoaderBuilder builder = options.builder(data, seeds, note -> {});
    Integer stated = TableKeys.partitions(given);
    int shares =
        stated != null ? stated : (int) Math.max(1, Math.min(slots, builder.batchesPerEpoch()));
    builder.share(0, shares).validate();
    List<ExtraView> views = new ArrayList<>();
    given.ifSet(VIEWS, views::addAll);
    given.ifSet(DUMP_VIEWS, views::addAll);
    return new BatchRequest(
        builder, EpochRange.of(given, builder.batchesPerEpoch()), List.copyOf(views), shares);
  }
}

package io.graphfeed.cli.flags;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.Seeds;
import io.graphfeed.loader.internal.options.SeedFileReader;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lets the SQL table of batches take seed files as {@code load --seeds} does. */
public final class SeedFileService implements SeedFileReader {
  @Override
  public List<Option<?>> options() {
    return Option.concat(SeedFileOptions.ALL, TextFileOptions.ALL);
  }

  @Override
  public Optional<Seeds> read(OptionValues given, GraphDataset data) {
    SeedFileOptions.check(given);
    return Optional.ofNullable(new SeedFileOptions(given, Map.of()).read(data, note -> {}));
  }
}

package io.graphfeed.loader.internal.options;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.Seeds;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import java.util.List;
import java.util.Optional;

/**
 * Reads seeds from text files of original ids, for the SQL table of batches. It needs the readers
 * of preprocessing, which this module lacks, so {@code graphfeed.jar} provides it as a service.
 */
public interface SeedFileReader {
  /** The options that name the files and say how they are written. */
  List<Option<?>> options();

  /** Checks those options, and reads the files that they name, if any. */
  Optional<Seeds> read(OptionValues given, GraphDataset data);
}

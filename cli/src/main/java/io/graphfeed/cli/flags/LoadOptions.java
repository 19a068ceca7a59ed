package io.graphfeed.cli.flags;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.internal.options.EpochRange;
import io.graphfeed.loader.internal.options.LoaderOptions;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;

/** The loader's options as commands take them, with seed files and a range of epochs. */
public record LoadOptions(OptionValues given, LoaderOptions loader) {
  /** Those that {@code replay} has. */
  public static final List<Option<?>> OF_SUBGRAPHS =
      Option.concat(LoaderOptions.OF_SUBGRAPHS, SeedFileOptions.ALL, TextFileOptions.ALL);

  public static final List<Option<?>> ALL =
      Option.concat(LoaderOptions.ALL, EpochRange.ALL, SeedFileOptions.ALL, TextFileOptions.ALL);

  /** Checks the options, and warns of those that others override. */
  public static LoadOptions of(OptionValues given, PrintWriter log) {
    SeedFileOptions.check(given);
    LoaderOptions loader = LoaderOptions.of(given);
    loader.overridden().forEach(warning -> log.println("graphfeed: " + warning));
    return new LoadOptions(given, loader);
  }

  /** {@code conf} is for seed files that are remote. */
  public LoaderBuilder builder(GraphDataset data, Map<String, String> conf, PrintWriter log) {
    return loader.builder(
        data, new SeedFileOptions(given, conf).read(data, log::println), log::println);
  }

  public LoaderBuilder subgraphBuilder(
      GraphDataset data, Map<String, String> conf, PrintWriter log) {
    return loader.subgraphBuilder(
        data, new SeedFileOptions(given, conf).read(data, log::println), log::println);
  }
}

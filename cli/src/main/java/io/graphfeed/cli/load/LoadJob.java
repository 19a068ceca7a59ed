package io.graphfeed.cli.load;

import io.graphfeed.cli.flags.LoadOptions;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.internal.options.EpochRange;

/** The work of one {@code load}, with the {@code flags} that asked for it. */
record LoadJob(LoaderBuilder options, EpochRange epochs, BatchSink sink, LoadOptions flags) {}

package io.graphfeed.cli.load;

import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.internal.options.EpochRange;
import java.io.PrintWriter;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The work of one {@code load}. {@code flagFor} gives the flag behind a builder's method. */
public record LoadJob(
    LoaderBuilder options,
    EpochRange epochs,
    BatchSink sink,
    PrintWriter log,
    UnaryOperator<String> flagFor) {

  void reportIgnored(Map<String, String> reasons) {
    reportIgnored(reasons, flagFor, log);
  }

  public static void reportIgnored(
      Map<String, String> reasons, UnaryOperator<String> flagFor, PrintWriter log) {
    reasons.forEach(
        (option, reason) ->
            log.println("graphfeed: " + flagFor.apply(option) + " has no effect: " + reason));
  }
}

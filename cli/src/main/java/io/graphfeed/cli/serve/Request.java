package io.graphfeed.cli.serve;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One line from the client.
 *
 * @param loaders the loaders that it keeps open
 * @param mapped the regions that it has mapped
 * @param held those of them that its tensors still point into
 */
record Request(long number, Set<Integer> loaders, Set<Long> mapped, Set<Long> held, Call call) {
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "do")
  @JsonSubTypes({
    @JsonSubTypes.Type(name = "open", value = Open.class),
    @JsonSubTypes.Type(name = "start", value = Start.class),
    @JsonSubTypes.Type(name = "next", value = Next.class),
    @JsonSubTypes.Type(name = "stats", value = Stats.class),
    @JsonSubTypes.Type(name = "ids", value = Ids.class),
    @JsonSubTypes.Type(name = "tidy", value = Tidy.class),
    @JsonSubTypes.Type(name = "quit", value = Quit.class)
  })
  sealed interface Call {}

  /**
   * @param cpuReason why an automatic device must not be a GPU
   * @param consumerEvent the IPC handle of the client's event, if it takes batches by CUDA IPC
   */
  record Open(
      int loader,
      String location,
      Map<String, String> conf,
      Map<String, Object> options,
      List<ListedSeeds> seeds,
      int gpu,
      @Nullable String cpuReason,
      byte @Nullable [] consumerEvent)
      implements Call {}

  record Start(int loader, int epoch, long firstBatch) implements Call {}

  record Next(int loader) implements Call {}

  record Stats(int loader) implements Call {}

  record Ids(int loader, String type, long[] rows) implements Call {}

  /** Only takes back what the request no longer lists. */
  record Tidy() implements Call {}

  record Quit() implements Call {}
}

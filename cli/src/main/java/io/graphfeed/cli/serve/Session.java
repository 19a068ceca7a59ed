package io.graphfeed.cli.serve;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.Locations;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Seeds;
import io.graphfeed.loader.internal.cuda.IpcOutbox;
import io.graphfeed.loader.internal.options.LoaderOptions;
import io.graphfeed.loader.spark.internal.HadoopStore;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out a client's requests. */
final class Session {
  /** {@code gone} are mapped regions that will not be used again. */
  record Reply(@Nullable Object result, List<Long> gone) {}

  private final Regions regions = new Regions();
  private final SharedRam ram = new SharedRam(regions);
  private final Datasets datasets = new Datasets();
  private final Map<Integer, Feed> feeds = new HashMap<>();
  // By GPU. They last as long as the process, since a parcel can outlive its loader.
  private final Map<Integer, IpcOutbox> outboxes = new HashMap<>();

  Reply answer(Request request) {
    for (Integer loader : List.copyOf(feeds.keySet())) {
      if (!request.loaders().contains(loader)) {
        feeds.remove(loader).close();
      }
    }
    feeds.values().forEach(feed -> feed.takeBack(request.held()));
    return new Reply(carryOut(request.call(), request.mapped()), regions.settle(request.mapped()));
  }

  private @Nullable Object carryOut(Request.Call call, Set<Long> mapped) {
    if (call instanceof Request.Next next) {
      return feed(next.loader()).next(mapped);
    } else if (call instanceof Request.Start start) {
      return feed(start.loader()).start(start.epoch(), start.firstBatch());
    } else if (call instanceof Request.Stats stats) {
      return feed(stats.loader()).status();
    } else if (call instanceof Request.Ids ids) {
      return feed(ids.loader()).originalIds(ids.type(), ids.rows());
    } else if (call instanceof Request.Open open) {
      Scope scope = new Scope();
      return scope.orClose(() -> open(open, scope));
    }
    return null;
  }

  private Feed feed(int loader) {
    return requireNonNull(feeds.get(loader), "the loader is closed");
  }

  private Description open(Request.Open call, Scope scope) {
    StringWriter notes = new StringWriter();
    PrintWriter log = new PrintWriter(notes);
    LoaderOptions request = LoaderOptions.ofKeywords(call.options());
    GraphDataset data = datasets.share(dataset(call, log), scope);
    Seeds listed = call.seeds().stream().map(ListedSeeds::toSeeds).reduce(Seeds::and).orElse(null);
    // The client bounds the batches that it holds, by copying the rest.
    LoaderBuilder options =
        request.builder(data, listed, log::println).gpu(call.gpu()).retainLimit(Integer.MAX_VALUE);
    if (call.cpuReason() != null) {
      options.preferCpu(call.cpuReason());
    }
    Loader loader = scope.own(options.build(ram));
    IpcOutbox outbox = outboxFor(loader, call);
    Description description =
        Description.of(
            options,
            loader,
            notes.toString().lines().toList(),
            Stream.concat(data.omissions().stream(), request.ignoredBy(loader).stream()).toList(),
            outbox == null ? null : outbox.readyEvent());
    Handoff handoff = scope.own(handoffFor(loader, outbox));
    feeds.put(call.loader(), new Feed(data, loader, handoff, description.splitTypes(), scope));
    return description;
  }

  private static GraphDataset dataset(Request.Open call, PrintWriter log) {
    return Locations.localPath(call.location())
        .map(GraphDataset::open)
        .orElseGet(
            () ->
                GraphDataset.open(
                    HadoopStore.datasetAt(call.location(), call.conf(), log::println)));
  }

  private @Nullable IpcOutbox outboxFor(Loader loader, Request.Open call) {
    byte[] event = call.consumerEvent();
    return loader.device() == Device.CPU || event == null
        ? null
        : outboxes.computeIfAbsent(call.gpu(), gpu -> IpcOutbox.open(gpu, event));
  }

  private Handoff handoffFor(Loader loader, @Nullable IpcOutbox outbox) {
    if (loader.device() == Device.CPU) {
      return new InPlaceHandoff(ram);
    }
    return new ParcelHandoff(
        outbox == null ? new RamCarrier(ram) : new IpcCarrier(outbox, regions));
  }
}

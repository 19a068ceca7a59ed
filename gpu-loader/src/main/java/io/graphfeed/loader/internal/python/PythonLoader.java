package io.graphfeed.loader.internal.python;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.remote.JavaVersion;
import io.graphfeed.dataset.internal.remote.Locations;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Epoch;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Seeds;
import io.graphfeed.loader.internal.epoch.BatchRequests;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.ids.IdValues;
import io.graphfeed.loader.internal.ids.OriginalIds;
import io.graphfeed.loader.internal.ids.SparkJars;
import io.graphfeed.loader.internal.options.LoaderOptions;
import io.graphfeed.loader.internal.seeds.GivenSeeds;
import io.graphfeed.loader.internal.seeds.SeedPlan;
import io.graphfeed.loader.spark.internal.storage.RemoteDatasets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JVM's side of one Python {@code Loader}, with its epoch in progress. One thread uses it. */
final class PythonLoader implements AutoCloseable {
  record Status(String plan, LoaderStats stats) {}

  final LoaderDescription description;

  private final GraphDataset data;
  private final LoaderBuilder builder;
  private final SeedQueries seeds;
  private final PythonMemory memory;
  private final List<String> splitTypes;
  private final Scope scope;
  private final Map<Long, Minibatch> kept = new HashMap<>();
  private @Nullable Loader loader;
  private List<OutputArray> outputs = List.of();
  private Iterator<Minibatch> batches = Collections.emptyIterator();
  private @Nullable DatasetArrays arrays;
  private @Nullable BatchRequests requests;
  private @Nullable BatchDelivery delivery;

  PythonLoader(
      int number,
      Request.Open call,
      SharedDatasets datasets,
      @Nullable ProcessGroup group,
      Scope scope) {
    this.memory = new PythonMemory(number);
    this.scope = scope;
    List<String> notes = new CopyOnWriteArrayList<>();
    LoaderOptions options = PythonKeywords.read(call.options());
    List<String> warnings = new ArrayList<>();
    data = datasets.open(call, run -> open(call, run, notes::add), warnings::add, scope);
    seeds = new SeedQueries(data);
    Seeds listed = call.seeds().stream().map(SeedsMessage::toSeeds).reduce(Seeds::and).orElse(null);
    // Python bounds the batches that it keeps, by having the rest copied.
    builder =
        options.builder(data, listed, notes::add).gpu(call.gpu()).retainLimit(Integer.MAX_VALUE);
    if (call.cpuReason() != null) {
      builder.preferCpu(call.cpuReason());
    }
    if (call.givenSeeds()) {
      builder.takingGivenSeeds();
    }
    boolean training = isForTraining(builder);
    if (training && call.found() != null) {
      builder.rank(call.found().rank(), call.found().ranks());
    }
    warnings.addAll(data.omissions());
    if (!call.idle()) {
      Loader built =
          group == null
              ? builder.build(memory.allocators())
              : group.build(number, builder, memory.allocators());
      loader = built;
      scope.onClose(() -> loader().close());
      warnings.addAll(options.ignoredBy(built));
    }
    description = LoaderDescription.of(builder, loader, training, List.copyOf(notes), warnings);
    splitTypes = description.splitTypes();
  }

  private Loader loader() {
    return requireNonNull(loader, "an idle loader makes no batch");
  }

  private static boolean isForTraining(LoaderBuilder builder) {
    try (Scope scope = new Scope()) {
      SeedPlan seeds = builder.plan(scope).seeds;
      return seeds.choice.isForTraining(seeds.shuffled);
    }
  }

  private static GraphDataset open(
      Request.Open call, @Nullable String run, Consumer<String> notes) {
    Optional<Path> local = Locations.localPath(call.location());
    if (local.isPresent()) {
      return GraphDataset.open(local.get(), run);
    }
    SparkJars.require("a remote dataset");
    JavaVersion.checkRunsHadoop();
    return GraphDataset.open(
        RemoteDatasets.datasetAt(call.location(), call.conf(), notes).atRun(run));
  }

  /** Gives the reply's result, if the call has one. */
  @Nullable Object answer(Request.Call call) {
    if (call instanceof Request.Next next) {
      return next(next);
    } else if (call instanceof Request.Deliver deliver) {
      deliver(deliver.targets(), deliver.keepAs());
      return deliver.andNext() ? next(new Request.Next(List.of(), List.of())) : null;
    } else if (call instanceof Request.Arrange arrange) {
      outputs = arrange.outputs();
      convertAhead();
    } else if (call instanceof Request.Divide divide) {
      return divide(divide.share());
    } else if (call instanceof Request.Restart restart) {
      return restart(restart.seeds());
    } else if (call instanceof Request.Start start) {
      Epoch epoch = loader().epoch(start.epoch()).from(start.firstBatch());
      batches = epoch.iterator();
      return epoch.size();
    } else if (call instanceof Request.Contents) {
      arrays = new DatasetArrays(data);
      return arrays.contents;
    } else if (call instanceof Request.Place place) {
      return requireNonNull(arrays).place(place.array(), place.verify());
    } else if (call instanceof Request.Stats) {
      return new Status(loader().plan(), loader().stats());
    } else if (call instanceof Request.Ids ids) {
      return originalIds(ids.type(), ids.rows());
    } else if (call instanceof Request.EdgeIds ids) {
      return lookUp(original -> original.ofEdges(ids.edges(), ids.type()));
    } else if (call instanceof Request.SeedCount) {
      return SeedQueries.count(builder);
    } else if (call instanceof Request.AsOf asOf) {
      return seeds.timeOf(asOf);
    } else if (call instanceof Request.Keys keys) {
      return seeds.keysOf(keys);
    } else if (call instanceof Request.Free free) {
      return loader().freeGpuMemory(free.bytes());
    }
    return null;
  }

  /** Gives the steps in an epoch. */
  private long divide(Request.Share share) {
    builder.rank(share.rank(), share.ranks());
    rebuild();
    return loader().epoch(0).size();
  }

  /** Gives how many batches Python should keep asking for ahead. */
  private int restart(int seeds) {
    if (seeds > loader().newRequests().maxSeeds()) {
      builder.batchSize(seeds);
      rebuild();
    }
    requests = loader().newRequests();
    batches = loader().serve(requests);
    return requests.depth;
  }

  /** The new loader finds the arrays and caches that the old holds. */
  private void rebuild() {
    Loader old = loader();
    loader = builder.build(memory.allocators());
    // Python's tensors keep their own memory alive.
    kept.clear();
    old.close();
    convertAhead();
  }

  private void convertAhead() {
    List<OutputArray> wanted = outputs;
    if (loader != null && wanted.stream().anyMatch(OutputArray::isConverted)) {
      loader.convertAhead(batch -> BatchDelivery.steps(batch, wanted));
    }
  }

  private BatchDelivery.Summary next(Request.Next call) {
    call.done().stream().map(kept::remove).filter(Objects::nonNull).forEach(Minibatch::release);
    for (Request.Wanted wanted : call.wanted()) {
      GivenSeeds seeds = new GivenSeeds(wanted.rows(), wanted.times());
      requireNonNull(requests).add(seeds, wanted.randomSeed(), wanted.number());
    }
    delivery = new BatchDelivery(batches.next(), outputs);
    return delivery.summary(splitTypes, memory);
  }

  private void deliver(long[] targets, @Nullable Long keepAs) {
    BatchDelivery current = requireNonNull(delivery);
    current.export(targets, memory.stream());
    if (keepAs == null) {
      current.batch.release(memory.stream());
    } else {
      kept.put(keepAs, current.batch.retain());
    }
  }

  private List<Object> originalIds(String typeName, long[] rows) {
    GraphTypes types = new GraphTypes(data);
    int type = types.nodeType(typeName);
    long count = types.nodeCount(type);
    for (long row : rows) {
      require(row >= 0 && row < count, "'%s' has %d rows, so no row %d", typeName, count, row);
    }
    return lookUp(original -> original.ofNodes(rows, types.offset(type)));
  }

  private List<Object> lookUp(Function<OriginalIds, IdValues> ids) {
    // Every loader's lease already holds the dataset's one table.
    try (SharedResources.Lease shared = data.resources().lease()) {
      return ids.apply(OriginalIds.of(data, shared)).values();
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}

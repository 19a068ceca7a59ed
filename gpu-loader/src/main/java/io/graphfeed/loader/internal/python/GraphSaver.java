package io.graphfeed.loader.internal.python;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.remote.FileAssembly;
import io.graphfeed.dataset.internal.remote.HadoopStorage;
import io.graphfeed.dataset.internal.remote.JavaVersion;
import io.graphfeed.dataset.internal.remote.Locations;
import io.graphfeed.dataset.internal.tensors.TensorWriter;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.loader.internal.ids.SparkJars;
import io.graphfeed.loader.spark.internal.storage.RemoteDatasets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JVM's side of {@code graphfeed.save}. */
final class GraphSaver {
  private static final String SAVED = "saved";

  private GraphSaver() {}

  /** Gives the run's id. */
  static String save(Request.Save call) {
    DatasetFolder folder =
        Locations.localPath(call.location())
            .map(DatasetFolder::local)
            .orElseGet(() -> remoteFolder(call));
    try (DatasetWriter writer = DatasetWriter.begin(folder, call.overwrite())) {
      TensorWriter.write(call.graph(), writer);
      if (!folder.isLocal()) {
        FileAssembly.run(
            (HadoopStorage) folder.storage(),
            writer.finishFiles(),
            tasks -> tasks.parallelStream().map(FileAssembly.Task::run).toList());
      }
      return writer.commit(folder.name(), 0, Map.of(SAVED, call.saved())).runId();
    }
  }

  private static DatasetFolder remoteFolder(Request.Save call) {
    SparkJars.require("a remote dataset");
    JavaVersion.checkRunsHadoop();
    return RemoteDatasets.folderAt(call.location(), call.conf());
  }

  /** What Python recorded of the graph that it saved, or null for any other dataset. */
  static @Nullable Object recordIn(Manifest manifest) {
    return manifest.job().get(SAVED);
  }
}

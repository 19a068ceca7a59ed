package io.graphfeed.preprocess.internal.numbering;

import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.io.Storage;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Writes the id maps of all node types, in one job. */
public final class IdMapWriter {
  private record Part(String type, NumberedIds nodes, String folder, int number)
      implements Serializable {}

  private record Written(String type, List<FilePiece> pieces) implements Serializable {}

  private IdMapWriter() {}

  /** Returns the checksums of each type's files, if it has any. */
  public static Map<String, List<FilePiece>> run(JobContext run, Numbering numbering) {
    List<Part> parts = new ArrayList<>();
    int index = 0;
    for (String type : numbering.types().keySet()) {
      String folder = run.writer().runDirectory() + "/ids-" + index++;
      Numbering.Nodes nodes = numbering.nodes(type);
      int first = parts.size();
      Stream.concat(nodes.live().stream(), nodes.vanished().stream())
          .forEach(own -> parts.add(new Part(type, own, folder, parts.size() - first)));
    }
    Map<String, List<FilePiece>> pieces = new HashMap<>();
    if (!parts.isEmpty()) {
      run.stage("Writing the id map");
      Workspace workspace = run.workspace();
      JavaSerialized.collect(run.sharedTasks(parts).mapPartitions(own -> writeAll(own, workspace)))
          .forEach(
              file ->
                  pieces.computeIfAbsent(file.type, type -> new ArrayList<>()).addAll(file.pieces));
    }
    return pieces;
  }

  private static Iterator<Written> writeAll(Iterator<Part> parts, Workspace workspace) {
    Configuration settings = new Configuration(false);
    List<Written> written = new ArrayList<>();
    parts.forEachRemaining(part -> written.add(write(part, workspace, settings)));
    return written.iterator();
  }

  // By way of a scratch file, so that a failed or late attempt cannot cut a finished one short.
  private static Written write(Part part, Workspace workspace, Configuration settings) {
    Storage storage = workspace.storage();
    String attempt = workspace.scratch() + "/" + UUID.randomUUID();
    String file = String.format(Locale.ROOT, "%s/part-%05d.parquet", part.folder, part.number);
    try {
      try (OutputStream out = storage.create(attempt)) {
        IdMapFile.write(part.nodes.ids().load(), part.nodes.rows(), out, settings);
      }
      storage.createFolder(part.folder);
      storage.replace(attempt, file);
      return new Written(part.type, FilePiece.ofFile(storage, file, FilePiece.BLOCK_BYTES));
    } catch (IOException e) {
      throw PartWriter.failed(file, e);
    }
  }
}

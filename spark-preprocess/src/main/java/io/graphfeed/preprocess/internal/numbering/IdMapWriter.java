package io.graphfeed.preprocess.internal.numbering;

import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.io.Storage;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes the id maps of all node types, in one job. */
public final class IdMapWriter {
  private record Part(String type, NumberedIds nodes, String folder, int number)
      implements Serializable {}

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
    if (!parts.isEmpty()) {
      run.stage("Writing the id map");
    }
    Workspace workspace = run.workspace();
    List<List<FilePiece>> written = run.map(parts, part -> write(part, workspace));
    Map<String, List<FilePiece>> pieces = new HashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      pieces.computeIfAbsent(parts.get(i).type, type -> new ArrayList<>()).addAll(written.get(i));
    }
    return pieces;
  }

  // By way of a scratch file, so that a failed or late attempt cannot cut a finished one short.
  private static List<FilePiece> write(Part part, Workspace workspace) {
    Storage storage = workspace.storage();
    String attempt = workspace.scratch() + "/" + UUID.randomUUID();
    String file = String.format(Locale.ROOT, "%s/part-%05d.parquet", part.folder, part.number);
    try {
      try (OutputStream out = storage.create(attempt)) {
        IdMapFile.write(part.nodes.ids().load(), part.nodes.rows(), out);
      }
      storage.createFolder(part.folder);
      storage.replace(attempt, file);
      return FilePiece.ofFile(storage, file, FilePiece.BLOCK_BYTES);
    } catch (IOException e) {
      throw PartWriter.failed(file, e);
    }
  }
}

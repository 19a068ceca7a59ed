package io.graphfeed.dataset.internal.graphbolt;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.InputEdges;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads the edge files of a raw GraphBolt dataset.
 *
 * @param entries those of the raw metadata, in the order of their types
 */
record RawEdgeFiles(Path directory, List<YamlNode> entries) implements InputEdges {
  @Override
  public void forEach(Sink sink) {
    for (int type = 0; type < entries.size(); type++) {
      Path file = directory.resolve(entries.get(type).get("path").text());
      if (entries.get(type).get("format").text().equals("numpy")) {
        readNpy(file, type, sink);
      } else {
        readCsv(file, type, sink);
      }
    }
  }

  private static void readNpy(Path file, int type, Sink sink) {
    try (MappedArray ends = StoredArray.temporary(ArrayRegion.ofPlainNpy(file)).map()) {
      long count = ends.length() / 2;
      for (long row = 0; row < count; row++) {
        sink.accept(type, row, ends.getLong(row), ends.getLong(count + row));
      }
    }
  }

  private static void readCsv(Path file, int type, Sink sink) {
    try (BufferedReader lines = Files.newBufferedReader(file)) {
      long row = 0;
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] ends = line.replaceAll("[\\s\"\\uFEFF]", "").split(",", -1);
        if (ends.length > 1) {
          sink.accept(type, row++, Long.parseLong(ends[0]), Long.parseLong(ends[1]));
        }
      }
    } catch (NumberFormatException e) {
      throw DatasetException.damaged(file, "an edge is not two integers: " + e.getMessage());
    } catch (IOException e) {
      throw DatasetException.ofRead(file.toString(), e);
    }
  }
}

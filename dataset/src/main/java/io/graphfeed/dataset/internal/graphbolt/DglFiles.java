package io.graphfeed.dataset.internal.graphbolt;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import io.graphfeed.dataset.internal.yaml.YamlParser;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Finds the files that GraphBolt's metadata names, and remembers where each array is. */
final class DglFiles {
  final List<CheckedFile> checked = new ArrayList<>();

  final Path directory;
  // Several arrays can have one path.
  private final IdentityHashMap<Manifest.Array, ArrayRegion> regions = new IdentityHashMap<>();
  private long hashOfFiles;

  DglFiles(Path directory) {
    this.directory = directory;
  }

  /** One of GraphBolt's two {@code metadata.yaml} files. */
  static YamlNode metadata(Path file) {
    var errors =
        new YamlParser.Errors(
            file.toString(),
            (place, problem) ->
                DatasetException.damaged(file, place.isEmpty() ? problem : place + ": " + problem));
    try (InputStream in = Files.newInputStream(file)) {
      return YamlParser.read(in, errors).withNullAsAbsent();
    } catch (IOException e) {
      throw DatasetException.ofRead(file, e);
    }
  }

  Path find(YamlNode path) {
    Path file;
    try {
      file = directory.resolve(path.text());
    } catch (InvalidPathException e) {
      throw path.error("it is not a path: " + e.getReason());
    }
    if (Files.notExists(file) || Files.isDirectory(file)) {
      throw DatasetException.damaged(file, "the file is missing");
    }
    File found = file.toFile();
    hashOfFiles = Hash.at(Hash.at(hashOfFiles, found.length()), found.lastModified());
    return file;
  }

  /** Changes when any file found so far is written again. */
  String runId() {
    return "dgl-%016x".formatted(hashOfFiles);
  }

  /** The array of an entry with {@code format} and {@code path}. */
  ArrayRegion npy(YamlNode entry) {
    YamlNode format = entry.get("format");
    if (!format.text().equals("numpy")) {
      throw format.error("it is '" + format.text() + "', but only numpy files are opened in place");
    }
    ArrayRegion region = ArrayRegion.ofPlainNpy(find(entry.get("path")));
    checked.add(region.file());
    return region;
  }

  Manifest.Array entryFor(ArrayRegion region) {
    String path = directory.relativize(region.file().path()).toString();
    Manifest.Array entry = new Manifest.Array(path, region.dtype(), region.shape());
    regions.put(entry, region);
    return entry;
  }

  ArrayRegion regionOf(Manifest.Array entry) {
    return requireNonNull(regions.get(entry));
  }
}

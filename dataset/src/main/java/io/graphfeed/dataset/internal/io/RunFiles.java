package io.graphfeed.dataset.internal.io;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.NpyHeader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Creates a run's files, and combines the checksums of their written pieces into those of the
 * manifest.
 */
public final class RunFiles implements AutoCloseable {
  private final DatasetFolder dataset;
  private final Storage storage;
  private final String run;
  private final WriteBack writeBack;
  private final Map<String, Integer> uses = new HashMap<>();
  private final Map<String, Long> sizes = new TreeMap<>();
  private final Map<String, List<FilePiece>> pieces = new TreeMap<>();

  public RunFiles(DatasetFolder dataset, String run) {
    this.dataset = dataset;
    this.storage = dataset.storage();
    this.run = run;
    this.writeBack = new WriteBack(storage);
  }

  /** A name that this run has used already is given a number. */
  public ArrayTarget array(String name, DType dtype, long... shape) {
    int earlier = uses.merge(name, 1, Integer::sum) - 1;
    String unused = earlier == 0 ? name : name + "-" + earlier;
    NpyHeader header = NpyHeader.padded(dtype, shape);
    FileTarget file = create(unused + ".npy", header.dataOffset() + header.dataBytes());
    add(file.write(header.encode()));
    return new ArrayTarget(
        file.skip(header.dataOffset()),
        new Manifest.Array(dataset.relative(file.file()), dtype, header.shape()));
  }

  public FileTarget create(String name, long bytes) {
    FileTarget file = new FileTarget(storage, run + "/" + name, 0);
    pieces.put(file.file(), new ArrayList<>());
    resize(file, bytes);
    return file;
  }

  public void resize(FileTarget file, long bytes) {
    IoAction.writing(file.file(), () -> storage.reserve(file.file(), bytes));
    sizes.put(file.file(), bytes);
    if (bytes >= FilePiece.BLOCK_BYTES) {
      writeBack.watch(file.file());
    }
  }

  public void add(List<FilePiece> written) {
    written.forEach(p -> pieces.computeIfAbsent(p.file(), file -> new ArrayList<>()).add(p));
  }

  /** Checks one of a committed run's files, and copies it from the offset {@code from} on. */
  public void copy(Manifest manifest, String path, long from, FileTarget to) throws IOException {
    dataset.verify(manifest, path);
    try (InputStream in = storage.open(dataset.resolve(path), from);
        PartWriter out = to.openAtByte(0)) {
      out.putAll(in);
      add(out.finish());
    }
  }

  public List<FilePiece> piecesOf(String file) {
    return pieces.getOrDefault(file, List.of()).stream()
        .sorted(Comparator.comparingLong(FilePiece::offset))
        .toList();
  }

  /** The files created here, with their pieces in order. Fails unless those cover each once. */
  public Map<String, List<FilePiece>> created() {
    Map<String, List<FilePiece>> files = new TreeMap<>();
    sizes.forEach((file, bytes) -> files.put(file, covering(file, bytes)));
    return files;
  }

  /** Flushes every file to disk, and fails unless its pieces cover it exactly once. */
  public Map<String, Manifest.FileEntry> flushAndChecksum() throws IOException {
    writeBack.finish();
    Map<String, Manifest.FileEntry> entries = new TreeMap<>();
    for (String file : pieces.keySet()) {
      long bytes = storage.size(file);
      long[] crcs =
          covering(file, bytes).stream()
              .collect(
                  Collectors.groupingBy(
                      p -> p.offset() / FilePiece.BLOCK_BYTES, TreeMap::new, Collectors.toList()))
              .values()
              .stream()
              .mapToLong(FilePiece::crcOf)
              .toArray();
      storage.flush(file);
      entries.put(dataset.relative(file), new Manifest.FileEntry(bytes, crcs));
    }
    for (String folder :
        pieces.keySet().stream().map(f -> f.substring(0, f.lastIndexOf('/'))).distinct().toList()) {
      storage.flush(folder);
    }
    return entries;
  }

  private List<FilePiece> covering(String file, long bytes) {
    List<FilePiece> sorted = piecesOf(file);
    long covered = 0;
    for (FilePiece piece : sorted) {
      if (piece.offset() != covered) {
        throw new IllegalStateException(file + " has a gap or an overlap at byte " + covered);
      }
      covered += piece.bytes();
    }
    if (covered != bytes) {
      throw new IllegalStateException(file + " has " + covered + " of its " + bytes + " bytes");
    }
    return sorted;
  }

  @Override
  public void close() {
    writeBack.close();
  }
}

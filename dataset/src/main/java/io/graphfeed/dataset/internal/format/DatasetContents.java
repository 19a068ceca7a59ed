package io.graphfeed.dataset.internal.format;

import java.util.List;
import java.util.function.Function;

/**
 * A run's manifest and the way to its arrays, whether graphfeed or DGL wrote them.
 *
 * @param regions finds an array of the manifest, and checks its header
 * @param files everything that has an expected size or checksums
 * @param omissions a sentence for each part of a folder of DGL's that the manifest leaves out
 */
public record DatasetContents(
    Manifest manifest,
    Function<Manifest.Array, ? extends ArraySource> regions,
    List<CheckedFile> files,
    List<String> omissions,
    ExtraTimes times) {

  /** For a run that graphfeed wrote. */
  public DatasetContents(
      Manifest manifest, Function<Manifest.Array, ArrayRegion> regions, List<CheckedFile> files) {
    this(manifest, regions, files, List.of(), ExtraTimes.NONE);
  }
}

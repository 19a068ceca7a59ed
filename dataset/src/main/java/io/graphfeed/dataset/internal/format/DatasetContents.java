package io.graphfeed.dataset.internal.format;

import java.util.List;
import java.util.function.Function;

/**
 * What a folder holds, whether graphfeed or DGL wrote it.
 *
 * @param regions finds an array of the manifest, and checks its header
 * @param files everything that has an expected size or checksums
 * @param omissions a sentence for each part of the folder that the manifest leaves out
 */
public record DatasetContents(
    Manifest manifest,
    Function<Manifest.Array, ArrayRegion> regions,
    List<CheckedFile> files,
    List<String> omissions,
    ExtraTimes times) {

  /** Of a run that graphfeed wrote. */
  public static DatasetContents of(Manifest manifest, Function<String, CheckedFile> file) {
    return new DatasetContents(
        manifest,
        array -> ArrayRegion.ofPaddedNpy(file.apply(array.path()), array),
        manifest.files().keySet().stream().map(file).toList(),
        List.of(),
        ExtraTimes.NONE);
  }
}

package io.graphfeed.preprocess.internal.read.file;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A byte range of a file that one task reads. In text, it has the lines that start after byte
 * {@code start}, or at 0, and no later than {@code end}.
 */
public record FileSplit(InputFiles.File file, long start, long end) implements Serializable {
  public static FileSplit whole(InputFiles.File file) {
    return new FileSplit(file, 0, Long.MAX_VALUE);
  }

  /** Cuts each large file that is {@code splittable}, and leaves the others whole. */
  public static List<FileSplit> of(
      List<InputFiles.File> files, long taskBytes, Predicate<InputFiles.File> splittable) {
    long splitBytes = 2 * taskBytes;
    List<FileSplit> splits = new ArrayList<>();
    for (InputFiles.File file : files) {
      if (file.bytes() <= splitBytes || !splittable.test(file)) {
        splits.add(whole(file));
      } else {
        for (long start = 0; start < file.bytes(); start += splitBytes) {
          splits.add(new FileSplit(file, start, start + splitBytes));
        }
      }
    }
    return splits;
  }

  public boolean isWhole() {
    return start == 0 && end == Long.MAX_VALUE;
  }
}

package io.graphfeed.dataset.internal.memory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code /proc/self/smaps} says of one mapping. */
record Mapping(Map<String, List<String>> fields) {
  static Mapping at(long address) throws IOException {
    Map<String, List<String>> fields = new HashMap<>();
    boolean inside = false;
    for (String line : Files.readAllLines(Path.of("/proc/self/smaps"))) {
      List<String> words = List.of(line.split("[- :]+", -1));
      if (line.matches("\\p{XDigit}+-.*")) {
        inside =
            Long.parseUnsignedLong(words.get(0), 16) <= address
                && address < Long.parseUnsignedLong(words.get(1), 16);
      } else if (inside) {
        fields.put(words.get(0), words.subList(1, words.size()));
      }
    }
    return new Mapping(fields);
  }

  boolean isKeptFromForks() {
    return fields.getOrDefault("VmFlags", List.of()).contains("dc");
  }

  long sharedHugeBytes() {
    return bytes("ShmemPmdMapped") + bytes("Shared_Hugetlb") + bytes("Private_Hugetlb");
  }

  private long bytes(String field) {
    return 1024 * Long.parseLong(fields.getOrDefault(field, List.of("0")).get(0));
  }
}

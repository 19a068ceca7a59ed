package io.graphfeed.loader.internal.python;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.loader.internal.options.LoaderOptions;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.Spelling;
import io.graphfeed.loader.internal.options.model.ValueType.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks the keywords of Python's {@code Loader} against the declared options. */
final class PythonKeywords {
  /** What users of PyG's and DGL's loaders are likely to try, and our keyword for it. */
  private static final Map<String, String> OF_OTHER_LOADERS =
      Map.of(
          "num_neighbors", "fanout",
          "input_nodes", "seeds",
          "edge_label_index", "seeds",
          "neg_sampling_ratio", "negatives",
          "num_workers", "threads",
          "drop_last", "remainder",
          "gpu", "device");

  private PythonKeywords() {}

  static LoaderOptions read(Map<String, Object> values) {
    Map<String, Option<?>> known = new LinkedHashMap<>();
    LoaderOptions.ALL.forEach(option -> known.put(Spelling.KEYWORD.of(option.name()), option));
    values.forEach(
        (keyword, value) -> {
          Option<?> option = known.get(keyword);
          if (option == null) {
            List<String> meant = new ArrayList<>(known.keySet());
            meant.addAll(List.of("seeds", "output", "run"));
            String hint = Typos.nearest(OF_OTHER_LOADERS.getOrDefault(keyword, keyword), meant);
            throw new InvalidOptionException("the loader has no option '" + keyword + "'" + hint);
          }
          boolean isDict = value instanceof Map;
          require(
              isDict || value == null || option.type().shape != Shape.MAP,
              "%s is a dict, not %s",
              keyword,
              String.valueOf(value));
          require(!isDict || !keyword.equals("fanout"), "an edge type's fanouts go in type_fanout");
        });
    return LoaderOptions.ofKeywords(values);
  }
}

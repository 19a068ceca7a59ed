package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.PlacementOptions.FEATURES_ON;
import static io.graphfeed.loader.internal.options.model.ValueType.TEXT;
import static io.graphfeed.loader.internal.options.model.ValueType.choice;

import io.graphfeed.dataset.DType;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.internal.options.model.KeyValue;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.ValueType.Shape;
import java.nio.file.Path;
import java.util.List;

/** The options that say what a batch carries besides its subgraph. */
public final class FeatureOptions {
  static final Option<List<String>> FEATURES =
      Option.of(
          "features",
          "NAME",
          TEXT.commaSeparated(),
          "Fetch these node features, each named TYPE/NAME, or NAME for every type that has"
              + " it. Default: all but a saved graph's labels and masks.");
  static final Option<List<KeyValue<String>>> ATTACH =
      Option.of(
              "attach",
              "NAME=FILE",
              TEXT.orInPython("os.PathLike[str]")
                  .pairs(
                      Shape.MAP,
                      "hidden=layer1.npy",
                      text -> KeyValue.splitAt(text, text.indexOf('='))),
              "Fetch a .npy file with a row per node as one more feature. It may be repeated."
                  + " Default: none.")
          .byDefault(List.of());
  static final Option<Boolean> EDGE_IDS =
      Option.ofSwitch("edge-ids", "Give each sampled edge's id and type.");
  static final Option<List<String>> EDGE_FEATURES =
      Option.of(
              "edge-features",
              "NAME",
              TEXT.commaSeparated(),
              "Fetch these edge features, named like node features. It implies --edge-ids."
                  + " Default: none.")
          .byDefault(List.of());
  static final Option<DType> CAST =
      Option.of(
          "cast",
          "DTYPE",
          choice(new DType[] {DType.FLOAT32, DType.FLOAT16, DType.BFLOAT16})
              .orInPython("torch.dtype"),
          "Convert floating-point features to float32, float16 or bfloat16. Default: as stored.");

  public static final List<Option<?>> ALL =
      List.of(FEATURES, ATTACH, EDGE_IDS, EDGE_FEATURES, CAST);

  private FeatureOptions() {}

  static void check(OptionValues given) {
    boolean noneNamed = given.has(FEATURES) && given.get(FEATURES).isEmpty();
    if (PlacementOptions.onlySamples(given)) {
      String none = given.spell(FEATURES_ON, "none");
      given.require(!given.has(FEATURES) || noneNamed, "%s conflicts with %s", FEATURES, none);
      given.require(!given.has(ATTACH), "%s conflicts with %s", ATTACH, none);
      given.require(!given.has(EDGE_FEATURES), "%s conflicts with %s", EDGE_FEATURES, none);
    } else if (noneNamed && !given.has(ATTACH) && !given.has(EDGE_FEATURES)) {
      given.require(!given.has(FEATURES_ON), "%s=[] conflicts with %s", FEATURES, FEATURES_ON);
    }
  }

  static void apply(OptionValues given, LoaderBuilder builder) {
    given.ifSet(FEATURES, names -> builder.features(names.toArray(String[]::new)));
    if (PlacementOptions.onlySamples(given)) {
      builder.features();
    }
    builder.edgeFeatures(given.get(EDGE_FEATURES).toArray(String[]::new));
    if (given.has(EDGE_IDS)) {
      builder.edgeIds();
    }
    for (KeyValue<String> entry : given.get(ATTACH)) {
      builder.attach(entry.key(), Path.of(entry.value()));
    }
    given.ifSet(CAST, builder::cast);
  }
}

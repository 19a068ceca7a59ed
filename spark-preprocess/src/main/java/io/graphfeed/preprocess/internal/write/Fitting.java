package io.graphfeed.preprocess.internal.write;

import static java.util.Objects.requireNonNull;

import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.Fit;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** Fits transforms and classes, with as many passes over the data as the longest chain needs. */
final class Fitting {
  /** Adds a part's rows to each fit that is not null. */
  interface Feeder<P> extends Serializable {
    void feed(P part, @Nullable Fit[] fits);
  }

  private Fitting() {}

  static <P> List<Codec> run(List<Codec> unfitted, JavaRDD<P> parts, Feeder<P> feeder) {
    List<Codec> codecs = new ArrayList<>(unfitted);
    while (codecs.stream().anyMatch(codec -> codec.nextFit() != null)) {
      List<Codec> pass = List.copyOf(codecs);
      @Nullable Fit[] fits =
          parts
              .mapPartitions(
                  own -> {
                    @Nullable Fit[] fresh = pass.stream().map(Codec::nextFit).toArray(Fit[]::new);
                    own.forEachRemaining(part -> feeder.feed(part, fresh));
                    return List.of(new JavaSerialized<>(fresh)).iterator();
                  })
              .treeReduce((a, b) -> new JavaSerialized<>(merge(a.value(), b.value())))
              .value();
      for (int c = 0; c < fits.length; c++) {
        Fit fit = fits[c];
        if (fit != null) {
          codecs.set(c, codecs.get(c).fitted(fit));
        }
      }
    }
    return codecs;
  }

  private static @Nullable Fit[] merge(@Nullable Fit[] a, @Nullable Fit[] b) {
    for (int c = 0; c < a.length; c++) {
      Fit fit = a[c];
      a[c] = fit == null ? null : fit.merge(requireNonNull(b[c]));
    }
    return a;
  }
}

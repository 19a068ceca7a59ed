package io.graphfeed.preprocess.internal.features.codec;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.CodecState;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.FeatureSpec;
import io.graphfeed.preprocess.internal.features.Fit;
import io.graphfeed.preprocess.internal.features.TransformStep;
import io.graphfeed.preprocess.internal.features.TransformStep.Op;
import io.graphfeed.preprocess.internal.features.TransformStep.Stage;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.features.stats.ColumnStatistic;
import io.graphfeed.preprocess.internal.features.stats.MeanAndDeviation;
import io.graphfeed.preprocess.internal.features.stats.MinMax;
import io.graphfeed.preprocess.internal.features.stats.Quantiles;
import io.graphfeed.preprocess.internal.features.stats.Quantiles.Search;
import io.graphfeed.preprocess.internal.read.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.orc.Reader;
import org.jspecify.annotations.Nullable;

/** Encodes numbers through a chain of transforms, each fitted on the output of those before it. */
final class NumericCodec extends FeatureCodec {
  private static final long serialVersionUID = 1;

  /** The most columns with statistics. A mean takes 1.6 KB of each task's memory. */
  static final int MAX_FITTED_WIDTH = 1 << 15;

  private final NumericChain chain;
  private final @Nullable Search search;

  NumericCodec(FeatureSpec spec) {
    this(spec, ANY_WIDTH, NumericChain.EMPTY, null);
  }

  private NumericCodec(FeatureSpec spec, int width, NumericChain known, @Nullable Search search) {
    super(spec, width);
    for (TransformStep step : spec.steps().subList(known.links().size(), spec.steps().size())) {
      if (!NumericChain.statisticsOf(step.op()).isEmpty()) {
        break;
      }
      known = known.plus(step);
    }
    this.chain = known;
    this.search = search;
  }

  @Override
  public Field field() {
    return Field.numbers(spec.columns());
  }

  @Override
  public Reader reader() {
    return new NumericReader(this);
  }

  @Override
  public boolean hasValue(ValueColumn raw, int row) {
    for (int at = raw.start(row); at < raw.end(row); at += Double.BYTES) {
      if (!Double.isNaN(
          Double.longBitsToDouble(ElementBytes.bits(DType.FLOAT64, raw.bytes(), at)))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public int compare(ValueColumn a, int rowA, ValueColumn b, int rowB) {
    return ElementBytes.compare(DType.FLOAT64, a, rowA, b, rowB);
  }

  @Override
  public Codec withWidth(int width) {
    return new NumericCodec(spec, width, chain, search);
  }

  @Override
  public @Nullable Fit nextFit() {
    if (chain.links().size() == spec.steps().size()) {
      return null;
    }
    TransformStep step = spec.steps().get(chain.links().size());
    int targets = step.op() == Op.FITTED_BUCKETS ? step.bucketCount() - 1 : 2;
    int widest = Math.min(MAX_FITTED_WIDTH, Quantiles.MAX_TARGETS / targets);
    if (width() > widest) {
      throw error("it has %d values, and %s fits at most %d".formatted(width(), step, widest));
    }
    return new NumericFit(
        switch (step.op()) {
          case IMPUTE_MEAN, STANDARDIZE -> new MeanAndDeviation(width());
          case MIN_MAX -> new MinMax(width());
          default -> new Quantiles(search != null ? search : Search.start(width(), targets));
        });
  }

  @Override
  public Codec fitted(Fit merged) {
    ColumnStatistic statistic = ((NumericFit) merged).statistic;
    for (int column = 0; column < width(); column++) {
      if (statistic.isEmpty(column)) {
        throw nothingToFit(column);
      }
    }
    TransformStep step = spec.steps().get(chain.links().size());
    if (statistic instanceof MeanAndDeviation moments) {
      return step.op() == Op.IMPUTE_MEAN
          ? plus(step, perColumn(moments::mean))
          : plus(step, perColumn(moments::mean), perColumn(moments::deviation));
    }
    if (statistic instanceof MinMax extremes) {
      return plus(step, extremes.min, extremes.max);
    }
    boolean median = step.op() == Op.IMPUTE_MEDIAN;
    Search next =
        ((Quantiles) statistic)
            .narrowed((k, n) -> median ? (n - 1 + k) / 2 : ((k + 1) * n - 1) / step.bucketCount());
    if (!next.isDone()) {
      return new NumericCodec(spec, width(), chain, next);
    }
    double[] found = next.values();
    return plus(step, median ? perColumn(i -> median(found[2 * i], found[2 * i + 1])) : found);
  }

  private double median(double lower, double upper) {
    if (!dtype().isFloatingPoint() && !spec.has(Stage.BUCKET)) {
      return lower;
    }
    return Double.isFinite(lower + upper) ? (lower + upper) / 2 : lower / 2 + upper / 2;
  }

  private double[] perColumn(IntToDoubleFunction statistic) {
    return IntStream.range(0, width()).mapToDouble(statistic).toArray();
  }

  private NumericCodec plus(TransformStep step, double[]... statistics) {
    return new NumericCodec(spec, width(), chain.plus(step, statistics), null);
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = super.state();
    for (NumericChain.Link link : chain.links()) {
      List<String> names = NumericChain.statisticsOf(link.step().op());
      for (int i = 0; i < names.size(); i++) {
        state.put(
            names.get(i), Arrays.stream(link.numbers()[i]).mapToObj(CodecState::json).toList());
      }
    }
    return state;
  }

  @Override
  Codec restored(int earlierWidth, Map<String, Object> state) {
    NumericChain stored = NumericChain.EMPTY;
    for (TransformStep step : spec.steps()) {
      double[][] statistics =
          NumericChain.statisticsOf(step.op()).stream()
              .map(
                  name ->
                      CodecState.list(state, name).stream()
                          .mapToDouble(CodecState::number)
                          .toArray())
              .toArray(double[][]::new);
      stored = stored.plus(step, statistics);
    }
    return new NumericCodec(spec, earlierWidth, stored, null);
  }

  /** The number of elements that one-hot gives each value, or zero without it. */
  private int hotSize() {
    TransformStep buckets = spec.step(Stage.BUCKET);
    return buckets != null && spec.has(Stage.ENCODE) ? buckets.bucketCount() : 0;
  }

  @Override
  public long[] rowShape() {
    return hotSize() == 0 ? new long[] {width()} : hotShape((long) width() * hotSize());
  }

  /** Runs a row through the steps that are fitted. All of an absent row's values are missing. */
  private void transform(ValueColumn raw, int row, double[] values) {
    if (row == RowWriter.ABSENT) {
      Arrays.fill(values, Double.NaN);
    } else if (!NumericReader.decode(raw, row, values)) {
      throw error("a row with a missing array has more than the others' " + width() + " values");
    }
    chain.apply(values);
  }

  @Override
  public List<FilePiece> write(ValueColumn raw, int[] rows, ArrayTarget target, long firstRow) {
    double[] values = new double[width()];
    boolean imputes = spec.has(Stage.IMPUTE);
    int hotSize = hotSize();
    DType dtype = dtype();
    RowWriter.Encoder encoder =
        (row, out) -> {
          if (row == RowWriter.ABSENT && !imputes) {
            out.zeros();
            return;
          }
          transform(raw, row, values);
          if (hotSize > 0) {
            out.zeros();
            for (int i = 0; i < values.length; i++) {
              out.setOne(i * hotSize + (int) values[i]);
            }
            return;
          }
          for (double value : values) {
            String problem = ElementBytes.putReal(dtype, value, out.elements());
            if (problem != null) {
              throw error("its transforms give " + value + ", which " + problem);
            }
          }
        };
    return RowWriter.encode(this, raw, rows, target, firstRow, encoder);
  }

  /** Feeds a statistic with the finite values that come out of the transforms fitted so far. */
  private final class NumericFit implements Fit {
    private static final long serialVersionUID = 1;

    private final ColumnStatistic statistic;
    private final double[] values = new double[width()];

    NumericFit(ColumnStatistic statistic) {
      this.statistic = statistic;
    }

    @Override
    public void add(ValueColumn raw, int row) {
      if (row < 0 || raw.isAbsent(row)) {
        return;
      }
      transform(raw, row, values);
      for (int column = 0; column < values.length; column++) {
        if (Double.isFinite(values[column])) {
          statistic.add(column, values[column]);
        }
      }
    }

    @Override
    public Fit merge(Fit other) {
      statistic.merge(((NumericFit) other).statistic);
      return this;
    }
  }
}

package io.graphfeed.preprocess.internal.features.codec;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.TransformStep;
import io.graphfeed.preprocess.internal.features.TransformStep.Stage;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.Rows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the input of numeric transforms as doubles, and refuses what they could not take. A missing
 * value is NaN. Missing arrays are one gap, as long as the feature's width leaves room for.
 */
final class NumericReader implements Codec.Reader, NumberSink {
  // Marks the place of missing arrays. It is a NaN that no value is stored as.
  private static final long GAP = 0x7FF8_0000_0000_0001L;
  private static final int NO_GAP = -1;

  private final FeatureCodec codec;
  private final DType dtype;
  private final boolean imputes;
  private final boolean buckets;
  private final boolean keepsValues;
  private final @Nullable TransformStep log;
  private final ValueColumn trial = new ValueColumn();
  private ValueColumn out = trial;
  private int gapEnd;

  NumericReader(FeatureCodec codec) {
    this.codec = codec;
    this.dtype = codec.dtype();
    this.imputes = codec.spec.has(Stage.IMPUTE);
    this.buckets = codec.spec.has(Stage.BUCKET);
    this.keepsValues = imputes && codec.spec.steps().size() == 1;
    this.log = codec.spec.step(Stage.LOG);
  }

  @Override
  public int read(Rows rows, int field, ValueColumn column) {
    out = column;
    gapEnd = NO_GAP;
    rows.numbers(field, this);
    int count = out.pending() / Double.BYTES;
    out.endRow();
    if (gapEnd == NO_GAP) {
      return codec.checkedWidth(count, rows, field);
    }
    if (count - 1 > codec.spec.width()) {
      codec.checkedWidth(count - 1, rows, field);
    }
    return Codec.ANY_WIDTH;
  }

  @Override
  public @Nullable String acceptInteger(long value) {
    if (keepsValues) {
      trial.truncate(0);
      String problem =
          ElementBytes.putInteger(dtype, codec.spec.chosenType() != null, value, trial);
      if (problem != null) {
        return problem;
      }
      if (dtype == DType.INT64 && (value > 1L << 53 || value < -(1L << 53))) {
        return "is beyond 2^53, where impute would round it";
      }
    }
    return acceptReal((double) value);
  }

  @Override
  public @Nullable String acceptReal(double value) {
    if (Double.isNaN(value)) {
      if (buckets && !imputes) {
        return "is in no bucket; impute first";
      }
    } else if (log != null && !log.isInDomain(value)) {
      return log.op() == TransformStep.Op.LOG
          ? "is not positive, so it has no log; log1p takes zero"
          : "is not above -1, so it has no log1p";
    } else if (keepsValues) {
      trial.truncate(0);
      String problem = ElementBytes.putReal(dtype, value, trial);
      if (problem != null) {
        return problem;
      }
    }
    return ElementBytes.putReal(DType.FLOAT64, value, out);
  }

  @Override
  public @Nullable String acceptMissing() {
    return imputes ? acceptReal(Double.NaN) : MISSING;
  }

  @Override
  public @Nullable String acceptMissingArray() {
    if (!imputes) {
      return MISSING;
    }
    if (gapEnd == NO_GAP) {
      ElementBytes.putBits(DType.FLOAT64, GAP, out);
      gapEnd = out.pending();
    }
    return gapEnd == out.pending()
        ? null
        : "is missing like an earlier array, so the values between them have no place;"
            + " make each array a feature of its own";
  }

  /** Fills {@code values} from a row that was read, and returns false if it has too many. */
  static boolean decode(ValueColumn raw, int row, double[] values) {
    int count = raw.length(row) / Double.BYTES;
    int start = raw.start(row);
    int filled = 0;
    for (int i = 0; i < count; i++) {
      long bits = ElementBytes.bits(DType.FLOAT64, raw.bytes(), start + i * Double.BYTES);
      if (bits == GAP && count - 1 <= values.length) {
        int end = filled + values.length - (count - 1);
        Arrays.fill(values, filled, end, Double.NaN);
        filled = end;
      } else if (filled < values.length) {
        values[filled++] = Double.longBitsToDouble(bits);
      } else {
        return false;
      }
    }
    return true;
  }
}

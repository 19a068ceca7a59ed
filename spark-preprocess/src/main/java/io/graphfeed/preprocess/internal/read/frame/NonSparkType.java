package io.graphfeed.preprocess.internal.read.frame;

import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * A file's type that Spark lacks. The column has the Spark type of its raw values, and this in its
 * metadata.
 *
 * @param kind null if the values cannot be read
 * @param scale the digits after the point, of a decimal or of a time of day's seconds
 */
public record NonSparkType(String name, FrameColumn.@Nullable Kind kind, int scale) {
  private static final String NAME = "graphfeed.type";
  private static final String KIND = "graphfeed.kind";
  private static final String SCALE = "graphfeed.scale";

  public static NonSparkType unreadable(String name) {
    return new NonSparkType(name, null, 0);
  }

  static @Nullable NonSparkType of(StructField field) {
    Metadata data = field.metadata();
    if (!data.contains(NAME)) {
      return null;
    }
    return new NonSparkType(
        data.getString(NAME),
        data.contains(KIND) ? FrameColumn.Kind.valueOf(data.getString(KIND)) : null,
        (int) data.getLong(SCALE));
  }

  /** The column's type, for a message. */
  static String nameOf(StructField field) {
    NonSparkType foreign = of(field);
    return foreign == null ? field.dataType().simpleString() : foreign.name;
  }

  public NonSparkType named(String other) {
    return new NonSparkType(other, kind, scale);
  }

  public Metadata toMetadata() {
    MetadataBuilder data = new MetadataBuilder().putString(NAME, name).putLong(SCALE, scale);
    return (kind == null ? data : data.putString(KIND, kind.name())).build();
  }
}

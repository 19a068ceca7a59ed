package io.graphfeed.cli.flags;

import io.graphfeed.dataset.internal.util.Sizes;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a size such as {@code 1.5g}, in powers of 1,024 as the JVM and Spark do. */
final class ByteCount implements ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    return Sizes.parse(text)
        .orElseThrow(
            () -> new TypeConversionException("'" + text + "' is not a size such as 512m or 1.5g"));
  }
}

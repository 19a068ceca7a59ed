package io.graphfeed.cli;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a size such as {@code 1.5g}, in powers of 1,024 as the JVM and Spark do. */
final class ByteCount implements ITypeConverter<Long> {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,18})|(\\d{1,6}(?:\\.\\d{1,6})?)([kmgt])(?:i?b)?");

  @Override
  public Long convert(String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw new TypeConversionException("'" + text + "' is not a size such as 512m or 1.5g");
    }
    return size.group(1) != null
        ? Long.parseLong(text)
        : (long) Math.scalb(Double.parseDouble(size.group(2)), 10 * " kmgt".indexOf(size.group(3)));
  }
}

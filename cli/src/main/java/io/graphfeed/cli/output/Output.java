package io.graphfeed.cli.output;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints a command's result to stdout as text or JSON, and gives stderr for everything else. */
public final class Output {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--json", description = "Print the result as one JSON object.")
  private boolean json;

  /** A record whose components are the JSON keys. */
  public interface Report {
    String text();
  }

  public void print(Report report) {
    command.commandLine().getOut().println(json ? toJson(report) : report.text().stripTrailing());
  }

  private static String toJson(Report report) {
    try {
      return JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .build()
          .writeValueAsString(report);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public PrintWriter log() {
    return command.commandLine().getErr();
  }

  public static String batches(long count) {
    return count == 1 ? "1 batch" : format("%,d batches", count);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  public static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}

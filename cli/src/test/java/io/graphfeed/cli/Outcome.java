package io.graphfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;

/** What a command line printed and returned. */
public record Outcome(int status, String out, String err) {
  /** {@code TMP} stands for the folder. */
  public static Outcome of(String line, Path folder) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] arguments =
        Arrays.stream(line.split(" +"))
            .map(word -> word.replace("TMP", folder.toString()))
            .toArray(String[]::new);
    int status =
        Main.commandLine(arguments)
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(arguments);
    return new Outcome(status, out.toString(), err.toString());
  }

  public JsonNode json() throws IOException {
    assertThat(status).as(err).isZero();
    return new ObjectMapper().readTree(out);
  }
}

package io.graphfeed.dataset.internal.yaml;

import io.graphfeed.dataset.GraphFeedException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.function.BiFunction;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Parses YAML into a tree of {@link YamlNode}s, which constructs no object and converts no text.
 */
public final class YamlParser {
  private static final int MAX_BYTES = 3 << 20;
  private static final int MAX_ALIASES = 100;

  /**
   * Makes the errors about one file.
   *
   * @param factory takes the place, such as {@code line 3, at edges[0].src} or nothing for the
   *     whole file, and the problem
   */
  public record Errors(String file, BiFunction<String, String, GraphFeedException> factory) {
    GraphFeedException at(String place, String problem) {
      return factory.apply(place, problem);
    }
  }

  private YamlParser() {}

  public static YamlNode read(InputStream in, Errors errors) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw errors.at("", "it is larger than 3 MiB, the limit for YAML");
    }
    StringWriter text = new StringWriter();
    try {
      new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
    } catch (CharacterCodingException e) {
      throw errors.at("", "it is not UTF-8 text; save it as UTF-8");
    }
    return parse(text.toString(), errors);
  }

  public static YamlNode parse(String text, Errors errors) {
    LoaderOptions limits = new LoaderOptions();
    limits.setCodePointLimit(MAX_BYTES);
    limits.setMaxAliasesForCollections(MAX_ALIASES);
    try {
      return YamlNode.root(new Yaml(limits).compose(new StringReader(text)), errors);
    } catch (MarkedYAMLException e) {
      throw syntaxError(text, e, errors);
    } catch (RuntimeException e) {
      // SnakeYAML lets plain exceptions out for some escapes and tags.
      throw errors.at("", "it is not valid YAML: " + e.getMessage());
    }
  }

  private static GraphFeedException syntaxError(String text, MarkedYAMLException e, Errors errors) {
    Mark at = e.getProblemMark();
    Mark start = e.getContextMark();
    boolean startsEarlier =
        start != null && e.getContext() != null && start.getLine() < at.getLine();
    return errors.at(
        "line %d, column %d".formatted(at.getLine() + 1, at.getColumn() + 1),
        "it is not valid YAML: "
            + e.getProblem().replaceAll("\\p{Cntrl}", "")
            + (startsEarlier ? ", " + e.getContext() + " from line " + (start.getLine() + 1) : "")
            + remedy(text));
  }

  /** Text that was pasted from a web page looks right, and fails on a later line. */
  private static String remedy(String text) {
    int noBreakSpace = text.indexOf('\u00a0');
    return noBreakSpace < 0
        ? ". Indent with spaces, and put a value with punctuation in single quotes"
        : ". Line %d has a no-break space; replace it with a plain one"
            .formatted(text.substring(0, noBreakSpace + 1).lines().count());
  }
}

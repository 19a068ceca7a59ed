package io.graphfeed.preprocess.internal.yaml;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import org.apache.hadoop.conf.Configuration;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses a file into SnakeYAML's node tree, which constructs no object and converts no text. */
public final class YamlFile {
  private static final int MAX_BYTES = 3 << 20;
  private static final int MAX_ALIASES = 100;

  private YamlFile() {}

  public static YamlNode read(Configuration conf, InputFiles.File file) {
    if (file.bytes() > MAX_BYTES) {
      throw new BadInputException(file.name(), "it is larger than 3 MiB, the limit for YAML");
    }
    return parse(file.name(), text(conf, file));
  }

  public static YamlNode parse(String name, String text) {
    LoaderOptions limits = new LoaderOptions();
    limits.setCodePointLimit(MAX_BYTES);
    limits.setMaxAliasesForCollections(MAX_ALIASES);
    try {
      return YamlNode.root(name, new Yaml(limits).compose(new StringReader(text)));
    } catch (MarkedYAMLException e) {
      throw syntaxError(name, text, e);
    } catch (YAMLException e) {
      throw new BadInputException(name, "it is not valid YAML: " + e.getMessage());
    }
  }

  private static String text(Configuration conf, InputFiles.File file) {
    try (Reader in = new UnicodeReader(file.open(conf))) {
      StringWriter text = new StringWriter();
      in.transferTo(text);
      return text.toString();
    } catch (CharacterCodingException e) {
      throw new BadInputException(file.name(), "it is not UTF-8 text; save it as UTF-8");
    } catch (IOException e) {
      throw InputFiles.unreadable(file.name(), e);
    }
  }

  private static BadInputException syntaxError(String file, String text, MarkedYAMLException e) {
    Mark at = e.getProblemMark();
    Mark start = e.getContextMark();
    boolean startsEarlier =
        start != null && e.getContext() != null && start.getLine() < at.getLine();
    return new BadInputException(
        "%s, line %d, column %d".formatted(file, at.getLine() + 1, at.getColumn() + 1),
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

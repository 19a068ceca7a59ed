package io.graphfeed.cli.flags;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** Checks which flags were typed together. */
public record FlagRules(ParseResult typed) {
  public static FlagRules of(CommandSpec command) {
    return new FlagRules(command.commandLine().getParseResult());
  }

  public boolean has(String flag) {
    return typed.hasMatchedOption(flag);
  }

  /** What was typed after it, split at any commas that the flag splits at. */
  public List<String> values(String flag) {
    return has(flag) ? typed.matchedOption(flag).stringValues() : List.of();
  }

  public void conflicts(String flag, String... others) {
    for (String other : others) {
      require(!has(flag) || !has(other), "%s conflicts with %s", flag, other);
    }
  }

  /** Each of {@code dependants} means nothing without {@code flag}. */
  public void enables(String flag, String... dependants) {
    Arrays.stream(dependants)
        .filter(this::has)
        .forEach(dependant -> require(has(flag), "%s needs %s", dependant, flag));
  }
}

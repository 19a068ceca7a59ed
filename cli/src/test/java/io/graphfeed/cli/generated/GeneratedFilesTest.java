package io.graphfeed.cli.generated;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Keeps the files that are generated from the options' declarations up to date. */
class GeneratedFilesTest {
  private static final String REWRITE =
      "mvn test -Dquick -pl cli -am -Dtest=GeneratedFilesTest"
          + " -Dsurefire.failIfNoSpecifiedTests=false -Dgraphfeed.rewrite=true";

  @Test
  void theCommandReferenceIsCurrent() throws IOException {
    check("docs/commands.md", CommandReference.markdown());
  }

  @Test
  void pythonsTypeHintsAreCurrent() throws IOException {
    check("training/python/src/graphfeed/_option_hints.py", PythonHints.module());
  }

  private static void check(String name, String wanted) throws IOException {
    Path file = Path.of("..", name);
    if (Boolean.getBoolean("graphfeed.rewrite")) {
      Files.writeString(file, wanted);
    }
    assertThat(file).as("%s is stale; write it again with%n%s%n", name, REWRITE).hasContent(wanted);
  }
}

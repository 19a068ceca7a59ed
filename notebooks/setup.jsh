// A notebook's first cell is `%load setup.jsh`: the class path, the imports and the displays.
%jars ../cli/target/graphfeed.jar
%jars ../cli/embedded-spark/target/jars/*.jar
%jars target/*.jar

import io.graphfeed.dataset.*;
import io.graphfeed.loader.*;
import io.graphfeed.loader.spark.*;
import io.graphfeed.notebooks.*;
import io.graphfeed.preprocess.*;
import java.nio.file.*;
import java.util.stream.*;
import org.apache.spark.sql.*;

// Spark looks up classes in the current thread's loader. The kernel's own thread needs it too:
// it renders DataFrames, and starts new threads for the cells after an idle minute.
for (Thread thread : Thread.getAllStackTraces().keySet()) {
  if (thread.getContextClassLoader() == ClassLoader.getSystemClassLoader()) {
    thread.setContextClassLoader(SparkSession.class.getClassLoader());
  }
}

Displays.install(getKernelInstance().getRenderer(), getKernelInstance()::display);

SparkSession localSpark() {
  return io.graphfeed.cli.spark.SparkSessions.startEmbedded(
      new org.apache.spark.SparkConf().setMaster("local[*]")
          .set("spark.ui.enabled", "false").set("spark.driver.host", "127.0.0.1"));
}

void check(boolean holds, String claim) {
  if (!holds) {
    throw new AssertionError("not true: " + claim);
  }
}

void graphfeed(String... arguments) throws Exception {
  List<String> command = Stream.concat(Stream.of("../graphfeed"), Stream.of(arguments)).toList();
  Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
  String said = new String(process.getInputStream().readAllBytes());
  check(process.waitFor() == 0, String.join(" ", command) + " succeeds; it said: " + said);
}

package io.graphfeed.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.cli.bench.SyntheticGraph;
import io.graphfeed.cli.flags.SparkFlags;
import io.graphfeed.cli.spark.SparkSessions;
import io.graphfeed.dataset.GraphFeedException;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands show to a host's other users, and what they take from its environment. */
class ExposureTest {
  private static final String LOGIN = "login://ann:hunter2@host";

  @TempDir static Path temp;

  /** Local files under URIs that hold a password, as FTP's do. */
  public static final class LoginStore extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create(LOGIN);
    }
  }

  @BeforeAll
  static void writeInputs() throws IOException {
    Files.writeString(temp.resolve("edges.csv"), "src,dst\n1,2\n2,3\n3,\n");
    Files.writeString(
        Files.createDirectory(temp.resolve("hadoop")).resolve("core-site.xml"),
        "<configuration><property><name>fs.login.impl</name><value>%s</value></property>"
                .formatted(LoginStore.class.getName())
            + "</configuration>");
    SyntheticGraph.write(temp.resolve("graph"), 0.0001, false);
  }

  /** Through the launcher's script, with these classes in place of the jar. */
  private static Outcome launch(Map<String, String> environment, String line) throws Exception {
    String script =
        "jar=$PWD/absent/graphfeed.jar archives=$PWD/absent spark=$CLASSES:absent;"
            + " provide() { provided=absent; };"
            + " stat() { :; }; set -euo pipefail; source \"$config/launch.bash\"";
    List<String> command = new ArrayList<>(List.of("bash", "-c", script, "graphfeed"));
    command.addAll(List.of(line.replace("TMP", temp.toString()).split(" ")));
    Path err = temp.resolve("stderr");
    ProcessBuilder child =
        new ProcessBuilder(command).directory(temp.toFile()).redirectError(err.toFile());
    child.environment().put("JAVA_HOME", System.getProperty("java.home"));
    child.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    child.environment().put("CLASSES", System.getProperty("java.class.path"));
    child.environment().put("config", new File("src/main/config").getAbsolutePath());
    child.environment().putAll(environment);
    Process process = child.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, Files.readString(err));
  }

  @Test
  void aPasswordReachesNoFileAndNoLog() throws Exception {
    Outcome outcome =
        launch(
            Map.of("HADOOP_CONF_DIR", temp + "/hadoop", "GRAPHFEED_LOG", "debug"),
            "preprocess --edges " + LOGIN + "TMP/edges.csv --bad-rows reject --out TMP/kept");
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out() + outcome.err()).contains("ann:***@").doesNotContain("hunter2");
    try (Stream<Path> files = Files.walk(temp.resolve("kept"))) {
      List<String> naming = new ArrayList<>();
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String content = Files.readString(file, ISO_8859_1);
        assertThat(content).doesNotContain("hunter2");
        if (content.contains("ann:***@")) {
          naming.add(file.getFileName().toString());
        }
      }
      assertThat(naming).contains("graphfeed.json", "rejects.jsonl");
    }
  }

  @Test
  void aMistakeInTheFlagsShowsNoPassword() throws Exception {
    Outcome outcome = launch(Map.of(), "inspect TMP/graph jdbc:mysql://host/db?password=hunter2");
    assertThat(outcome.err()).contains("password=***").doesNotContain("hunter2");
  }

  @Test
  void aPathWithNoSchemeIsLocalWhateverTheDefaultFileSystemIs() throws IOException {
    String preprocess = "preprocess --conf spark.hadoop.fs.defaultFS=absent://name ";
    Outcome text =
        Outcome.of(preprocess + "--edges TMP/edges.csv --bad-rows reject --out TMP/a", temp);
    assertThat(text.status()).as(text.err()).isZero();
    Files.writeString(
        temp.resolve("job.yaml"),
        "edges: [{type: 'a:b:a', path: '%s/a/data/*/ids-0', src: id, dst: row}]".formatted(temp));
    String relative = Path.of("").toAbsolutePath().relativize(temp).toString();
    Outcome parquet = Outcome.of(preprocess + relative + "/job.yaml --out TMP/b", temp);
    assertThat(parquet.status()).as(parquet.err()).isZero();
    assertThat(Outcome.of(preprocess + "--edges /in/edges.csv --out TMP/c", temp).err())
        .contains("no such file on this host", "absent://name");
  }

  @Test
  void embeddedSparkIsClosedToOthersAndOutlivesAFullHeap() throws IOException {
    try (SparkSession spark = SparkSessions.start(new SparkFlags(), "test", "1", false)) {
      assertThat(SparkEnv.get().securityManager().isAuthenticationEnabled()).isTrue();
      Path folder = SparkEnv.get().blockManager().diskBlockManager().localDirs()[0].toPath();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
          .isEqualTo("rwx------");
      Configuration hadoop = spark.sessionState().newHadoopConf();
      assertThat(hadoop.get("fs.s3a.buffer.dir")).startsWith(folder.toString());

      JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
      assertThatThrownBy(
              () -> context.parallelize(List.of(Integer.MAX_VALUE)).map(n -> new long[n]).count())
          .satisfies(
              failure ->
                  assertThat(GraphFeedException.findIn(failure))
                      .hasMessageContainingAll("this process ran out of Java heap", "-Xmx"));
    }
  }

  @Test
  void aCommandThatRunsOutOfHeapSaysSo() throws Exception {
    Path manifest = Files.createDirectory(temp.resolve("vast")).resolve("graphfeed.json");
    Files.write(manifest, new byte[40 << 20]);
    Outcome outcome = launch(Map.of("JAVA_OPTS", "-Xmx32m"), "inspect TMP/vast");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err().lines())
        .singleElement()
        .asString()
        .contains("graphfeed: this process ran out of Java heap", "MiB", "-Xmx in JAVA_OPTS");
  }
}

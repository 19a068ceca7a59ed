package io.graphfeed.loader.spark;

import static io.graphfeed.dataset.internal.io.FilePiece.BLOCK_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.DatasetRuns;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.Verification;
import io.graphfeed.dataset.internal.remote.CopySettings;
import io.graphfeed.dataset.internal.remote.RemoteDataset;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.TestGraph;
import io.graphfeed.loader.spark.internal.storage.RemoteDatasets;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The copy of a remote dataset on a host, with no Spark session. */
@Timeout(300)
class HostCopyTest {
  private static final String FEATURE = "feature-0.npy";
  private static final long LAST_BLOCK = 2L * BLOCK_BYTES;

  /** Its feature has three blocks. */
  private static Path large;

  private static Path largeFeature;

  @TempDir Path temp;
  private final Map<String, String> settings = new HashMap<>();
  private final BlockingQueue<String> log = new LinkedBlockingQueue<>();

  @BeforeAll
  static void write(@TempDir Path directory) {
    large = directory;
    try (GraphDataset data = TestGraph.random(1, 300, 41).withFeature(120_000).write(large)) {
      largeFeature = data.feature("f120000").file();
    }
  }

  @BeforeEach
  void configure() {
    settings.put("spark.hadoop." + WatchedStore.SETTING, WatchedStore.class.getName());
    settings.put(CopySettings.DIRECTORY, temp.resolve("cöpies [1]").toString());
  }

  @AfterEach
  void reset() {
    WatchedStore.reset();
  }

  private RemoteDataset remote(Path stored) {
    return RemoteDatasets.datasetAt(WatchedStore.ROOT + stored, settings, log::add);
  }

  private GraphDataset open(Path stored) {
    return GraphDataset.open(remote(stored));
  }

  /** Without the check that a loader would add, so that only the copy's own is tested. */
  private static Path copyFeature(GraphDataset data) {
    var feature = data.features().values().iterator().next();
    feature.map(false, false).close();
    return feature.file();
  }

  private Path copyFeature(Path stored) {
    try (GraphDataset data = open(stored)) {
      return copyFeature(data);
    }
  }

  /** With a feature of about 300 kB. */
  private Path small(String name) {
    TestGraph.random(1, 300, 41).withFeature(1000).write(temp.resolve(name)).close();
    return temp.resolve(name);
  }

  private static void assertIsLargeFeature(Path copy) throws IOException {
    assertThat(copy).isNotEqualTo(largeFeature);
    assertThat(Files.mismatch(copy, largeFeature)).isEqualTo(-1);
  }

  private static void flipByte(Path file) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.seek(5000);
      int value = open.read();
      open.seek(5000);
      open.write(~value);
    }
  }

  /** Copies block by block, and stops before the last until its input ends. */
  static final class OtherProcess {
    public static void main(String[] arguments) {
      WatchedStore.faults =
          position -> {
            if (position == LAST_BLOCK) {
              System.out.println("stopped");
              System.in.readAllBytes();
            }
            return false;
          };
      HostCopyTest test = new HostCopyTest();
      test.temp = Path.of(arguments[0]);
      test.configure();
      test.settings.put(CopySettings.THREADS, "1");
      test.copyFeature(Path.of(arguments[1]));
      System.out.println(WatchedStore.READ.get(FEATURE));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void processesAndThreadsReadEachBlockOnceEvenIfOneIsKilled(boolean killed) throws Exception {
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@../cli/src/main/config/jvm.options",
                "-XX:TieredStopAtLevel=1",
                "-Dlog4j2.configurationFile=../cli/src/main/config/log4j2.properties",
                "-cp",
                System.getProperty("java.class.path"),
                OtherProcess.class.getName(),
                temp.toString(),
                large.toString())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(other.inputReader(UTF_8).readLine()).isEqualTo("stopped");
      settings.put(CopySettings.LIMIT, "400k");
      assertThatThrownBy(() -> copyFeature(small("crowded out")))
          .hasMessageContaining("copies in use take 34.3 MiB");

      List<FutureTask<Path>> threads = new ArrayList<>();
      for (int i = 0; i < 2; i++) {
        threads.add(new FutureTask<>(() -> copyFeature(large)));
        new Thread(threads.get(i)).start();
        assertThat(log.take()).startsWith("Waiting");
      }
      long bytes = Files.size(largeFeature);
      if (killed) {
        other.destroyForcibly();
      } else {
        other.getOutputStream().close();
        assertThat(other.inputReader(UTF_8).readLine()).isEqualTo(Long.toString(bytes));
      }
      for (FutureTask<Path> thread : threads) {
        assertIsLargeFeature(thread.get());
      }
      assertThat(WatchedStore.READ)
          .isEqualTo(killed ? Map.of(FEATURE, bytes - LAST_BLOCK) : Map.of());
    } finally {
      other.destroyForcibly().waitFor();
    }
    settings.put(CopySettings.LIMIT, "1m");
    assertThat(copyFeature(small("let in"))).exists();
  }

  @Test
  void blocksAreReadAtOnceAndOneDamagedOnTheWayIsReadAgain() throws IOException {
    CyclicBarrier allBlocks = new CyclicBarrier(3);
    AtomicBoolean corrupted = new AtomicBoolean();
    WatchedStore.faults =
        position -> {
          if (position % BLOCK_BYTES == 0 && !corrupted.get()) {
            allBlocks.await();
          }
          return position == BLOCK_BYTES && !corrupted.getAndSet(true);
        };
    assertIsLargeFeature(copyFeature(large));
    assertThat(WatchedStore.READ)
        .isEqualTo(Map.of(FEATURE, Files.size(largeFeature) + BLOCK_BYTES));
  }

  @Test
  void anInterruptEndsACopyAndAWaitAndAFailedCopyGoesOn() throws Exception {
    settings.put(CopySettings.THREADS, "1");
    CountDownLatch stopped = new CountDownLatch(1);
    WatchedStore.faults =
        position -> {
          if (position == BLOCK_BYTES) {
            stopped.countDown();
            new CountDownLatch(1).await();
          }
          return false;
        };
    List<FutureTask<Path>> tasks = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    for (String first : List.of("Copying", "Waiting")) {
      tasks.add(0, new FutureTask<>(() -> copyFeature(large)));
      threads.add(0, new Thread(tasks.get(0)));
      threads.get(0).start();
      assertThat(log.take()).startsWith(first);
    }
    stopped.await();
    for (int i = 0; i < 2; i++) {
      threads.get(i).interrupt();
      assertThatThrownBy(tasks.get(i)::get).hasMessageContaining("interrupted while copying");
    }

    WatchedStore.faults =
        position -> {
          if (position == LAST_BLOCK) {
            throw new IOException("connection reset");
          }
          return false;
        };
    assertThatThrownBy(() -> copyFeature(large))
        .hasMessageStartingWith(WatchedStore.ROOT)
        .hasMessageContainingAll(FEATURE + ": cannot read the file", "connection reset");

    WatchedStore.faults = position -> false;
    assertIsLargeFeature(copyFeature(large));
    assertThat(WatchedStore.READ).isEqualTo(Map.of(FEATURE, Files.size(largeFeature)));
  }

  @Test
  void damageInTheStoreIsNamedAndDamageInTheCopyIsMended() throws IOException {
    Path stored = small("graph");
    Path original = GraphDataset.open(stored).feature("f1000").file();
    String mismatch = WatchedStore.ROOT + original + ": bytes 0 to 304096 do not match";
    flipByte(original);
    assertThatThrownBy(() -> copyFeature(stored)).hasMessageStartingWith(mismatch);
    flipByte(original);
    Path copy = copyFeature(stored);
    assertThat(Verification.ofRemote(() -> remote(stored)).problems()).isEmpty();

    flipByte(copy);
    try (GraphDataset data = open(stored)) {
      assertThatThrownBy(data.feature("f1000")::map).hasMessageContaining("copy was deleted");
      data.feature("f1000").map().close();
    }
    Files.write(copy, new byte[7]);
    assertThat(copyFeature(stored)).hasSameBinaryContentAs(original);

    flipByte(original);
    Files.delete(original.resolveSibling("indices.npy"));
    assertThat(Verification.ofRemote(() -> remote(stored)).problems())
        .map(DatasetException::getMessage)
        .satisfiesExactlyInAnyOrder(
            problem -> assertThat(problem).startsWith(mismatch),
            problem -> assertThat(problem).endsWith("indices.npy: the file is missing"));
  }

  @Test
  void aDatasetReplacedInMidCopyIsRefused() {
    Path stored = temp.resolve("graph");
    TestGraph.random(1, 300, 41).withFeature(60_000).write(stored).close();
    settings.put(CopySettings.THREADS, "1");
    WatchedStore.faults =
        position -> {
          if (position == 0) {
            small("graph");
            DatasetRuns.at(stored).keep(0);
          }
          return false;
        };
    try (GraphDataset data = open(stored)) {
      assertThatThrownBy(() -> copyFeature(data)).hasMessageContaining("was written again");
      assertThat(data.feature("f60000").file()).doesNotExist();
    }
  }

  @Test
  void theLeastRecentlyUsedCopyThatNobodyHasOpenIsEvicted() {
    settings.put(CopySettings.LIMIT, "700k");
    List<Path> stored = List.of(small("a"), small("b"), small("c"));
    Path a = copyFeature(stored.get(0));
    Path b = copyFeature(stored.get(1));
    copyFeature(stored.get(0));
    Path c = copyFeature(stored.get(2));
    assertThat(List.of(a, b, c)).map(Files::exists).containsExactly(true, false, true);

    assertThatThrownBy(() -> copyFeature(large))
        .isExactlyInstanceOf(GraphFeedException.class)
        .hasMessageContainingAll("(34.3 MiB) does not fit", "700.0 KiB", CopySettings.LIMIT);
    assertThat(List.of(a, c)).allMatch(Files::exists);

    // A loader holds the copy after its dataset is closed.
    GraphDataset data = open(stored.get(0));
    try (Loader loader =
        Loader.on(data).device(Device.CPU).sample(Sampler.neighbor(2)).features("f1000").build()) {
      data.close();
      copyFeature(stored.get(2));
      copyFeature(stored.get(1));
      assertThat(List.of(a, b, c)).map(Files::exists).containsExactly(true, true, false);
      assertThat(loader.epoch(0).iterator().next().nodeCount()).isPositive();
    }
    settings.put(CopySettings.LIMIT, "400k");
    copyFeature(stored.get(2));
    assertThat(List.of(a, b, c)).map(Files::exists).containsExactly(false, false, true);
  }

  @Test
  void theFolderIsItsUsersAlone() throws IOException {
    Path stored = small("graph");
    Path folder = remote(stored).directory();
    assertThat(copyFeature(stored)).startsWith(folder);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");

    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThatThrownBy(() -> copyFeature(stored)).hasMessageContaining("mode 700");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    Files.createSymbolicLink(folder, Files.move(folder, temp.resolve("elsewhere")));
    assertThatThrownBy(() -> copyFeature(stored))
        .hasMessageContainingAll("no link", CopySettings.DIRECTORY);
  }

  @ParameterizedTest
  @CsvSource({"dir, copies", "limit, lots", "limit, -1", "threads, 0", "threads, 257"})
  void aWrongSettingIsNamed(String name, String value) {
    settings.put("spark.graphfeed.copy." + name, value);
    assertThatThrownBy(() -> open(large))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContainingAll("spark.graphfeed.copy." + name, "'" + value + "'");
  }
}

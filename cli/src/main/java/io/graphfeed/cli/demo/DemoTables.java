package io.graphfeed.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.GraphFeedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The demo's graph of invented papers, as two CSV tables. A paper's words only hint at its topic,
 * but it mostly cites its own topic, so a model does better with the graph than without.
 */
public final class DemoTables {
  static final String PAPERS_FILE = "papers.csv";
  static final String CITATIONS_FILE = "citations.csv";
  static final int PAPERS = 2000;
  static final int VOCABULARY = 8;

  private static final List<String> TOPICS = List.of("biology", "chemistry", "maths", "physics");
  private static final int FIRST_ID = 1001;
  private static final int WORDS_PER_PAPER = 10;
  private static final int MOST_CITATIONS = 8;
  private static final int TOPICAL_WORDS_PERCENT = 15;
  private static final int TOPICAL_CITATIONS_PERCENT = 70;

  // Java specifies this class's algorithm, so every JDK draws the same tables.
  private final Random random = new Random(0);
  private final StringBuilder papers = new StringBuilder("id,topic,w0,w1,w2,w3,w4,w5,w6,w7\n");
  private final StringBuilder citations = new StringBuilder("citing,cited\n");
  // By topic: each paper once, and again for each citation, so that much-cited papers become hubs.
  private final List<List<Integer>> citable =
      Stream.<List<Integer>>generate(ArrayList::new).limit(TOPICS.size()).toList();
  private int citationCount;

  public DemoTables() {
    for (int paper = 0; paper < PAPERS; paper++) {
      int topic = random.nextInt(TOPICS.size());
      addPaper(FIRST_ID + paper, topic);
      addCitations(FIRST_ID + paper, topic);
    }
  }

  private void addPaper(int id, int topic) {
    int wordsPerTopic = VOCABULARY / TOPICS.size();
    int[] counts = new int[VOCABULARY];
    for (int i = 0; i < WORDS_PER_PAPER; i++) {
      int word =
          chance(TOPICAL_WORDS_PERCENT)
              ? topic * wordsPerTopic + random.nextInt(wordsPerTopic)
              : random.nextInt(VOCABULARY);
      counts[word]++;
    }
    papers.append(id).append(',').append(TOPICS.get(topic));
    for (int count : counts) {
      papers.append(',').append(count);
    }
    papers.append('\n');
  }

  private void addCitations(int id, int topic) {
    Set<Integer> cited = new LinkedHashSet<>();
    for (int left = 1 + random.nextInt(MOST_CITATIONS); left > 0; left--) {
      List<Integer> earlier =
          citable.get(chance(TOPICAL_CITATIONS_PERCENT) ? topic : random.nextInt(TOPICS.size()));
      if (!earlier.isEmpty()) {
        int other = earlier.get(random.nextInt(earlier.size()));
        if (cited.add(other)) {
          earlier.add(other);
        }
      }
    }
    cited.forEach(other -> citations.append(id).append(',').append(other).append('\n'));
    citationCount += cited.size();
    citable.get(topic).add(id);
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  /** The flags of {@code preprocess} that read these tables, given each file's path by its name. */
  static List<String> preprocessFlags(UnaryOperator<String> pathOf) {
    return List.of(
        "--edges=" + pathOf.apply(CITATIONS_FILE),
        "--undirected",
        "--nodes=" + pathOf.apply(PAPERS_FILE),
        "--node-type=paper",
        "--features=2-9",
        "--label=topic");
  }

  int citationCount() {
    return citationCount;
  }

  /** Writing again is harmless, but a file of the user's own is never replaced. */
  public void writeTo(Path folder) {
    Map<Path, byte[]> files =
        Map.of(
            folder.resolve(PAPERS_FILE), papers.toString().getBytes(UTF_8),
            folder.resolve(CITATIONS_FILE), citations.toString().getBytes(UTF_8));
    try {
      for (Map.Entry<Path, byte[]> file : files.entrySet()) {
        Path path = file.getKey();
        if (Files.exists(path) && !holds(path, file.getValue())) {
          throw new GraphFeedException(path + " is not the demo's table; choose another folder");
        }
      }
      Files.createDirectories(folder);
      for (Map.Entry<Path, byte[]> file : files.entrySet()) {
        Files.write(file.getKey(), file.getValue());
      }
    } catch (IOException e) {
      throw new GraphFeedException(
          "cannot write the tables to " + folder + "; it must be a folder that you can write to",
          e);
    }
  }

  private static boolean holds(Path file, byte[] bytes) throws IOException {
    return Files.size(file) == bytes.length && Arrays.equals(Files.readAllBytes(file), bytes);
  }
}

package io.graphfeed.dataset.internal.util;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Explains a failure for lack of memory or disk: what ran out, where, and which setting gives more.
 */
public final class ResourceShortage {
  // Spark and the C library tell these apart only in words.
  private static final Pattern FULL_DISK =
      Pattern.compile("No space left on device|Disk quota exceeded|The DiskSpace quota");
  private static final Pattern NO_RAM = Pattern.compile("Cannot allocate memory");
  private static final Pattern EXECUTOR = Pattern.compile("\\((\\S+) executor (\\d+)\\)");
  private static final Pattern HEAP_EXIT =
      Pattern.compile("(?s)ExecutorLostFailure.*(?i:code|status):? 52\\b");
  private static final Pattern CONTAINER_KILL =
      Pattern.compile("(?s)ExecutorLostFailure.*(OOMKilled|memory limit)");

  private final List<Throwable> chain;

  private ResourceShortage(Throwable failure) {
    chain = Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
  }

  /**
   * Null if nothing ran out.
   *
   * @param known the message of the first exception in the chain that graphfeed raised, if any
   * @param isOwn tells such exceptions from others
   */
  public static @Nullable String explain(
      Throwable failure, @Nullable String known, Predicate<Throwable> isOwn) {
    // What follows a semicolon is a remedy, from code that knew more about the place.
    return known != null && known.contains("; ")
        ? null
        : new ResourceShortage(failure).describe(known, isOwn);
  }

  private @Nullable String describe(@Nullable String known, Predicate<Throwable> isOwn) {
    for (Throwable cause : chain) {
      if (cause instanceof OutOfMemoryError) {
        return ofJava(String.valueOf(cause.getMessage()));
      }
    }
    if (find(HEAP_EXIT) != null) {
      return ofJava("exit code 52");
    }
    if (find(CONTAINER_KILL) != null) {
      return "%s was killed for passing its memory limit; raise spark.executor.memoryOverhead"
          .formatted(process());
    }
    // A message with no cause may only be quoting a row of the input.
    if (isOwn.test(chain.get(chain.size() - 1))) {
      return null;
    }
    if (find(NO_RAM) != null) {
      return ("%s ran out of RAM outside the Java heap (%s); lower the sizes of the caches or the"
              + " batches, or raise its limit (ulimit -v, or the container's)")
          .formatted(process(), known == null ? lastWords() : known);
    }
    return find(FULL_DISK) == null ? null : ofDisk(known);
  }

  private String ofJava(String cause) {
    if (cause.contains("native thread")) {
      return "%s cannot start another thread (%s); raise ulimit -u, or the container's limits"
          .formatted(process(), cause);
    }
    if (cause.contains("buffer memory") || cause.contains("direct memory")) {
      return "%s ran out of direct memory (%s); raise Java's -XX:MaxDirectMemorySize"
          .formatted(process(), cause);
    }
    if (cause.contains("Metaspace")) {
      return process() + " ran out of room for classes; raise Java's -XX:MaxMetaspaceSize";
    }
    boolean isHere = find(EXECUTOR) == null;
    return "%s ran out of Java heap (%s)%s; raise it with %s%s"
        .formatted(
            process(),
            cause,
            isHere ? ", of which it has " + Sizes.bytes(Runtime.getRuntime().maxMemory()) : "",
            isHere ? heapSetting() : "spark.executor.memory (--memory)",
            passesThrough("io\\.graphfeed\\.preprocess\\..*")
                ? ", or lower spark.graphfeed.taskRows"
                : "");
  }

  private static String heapSetting() {
    if (Boolean.getBoolean("SPARK_SUBMIT")) {
      return "spark.driver.memory (--driver-memory)";
    }
    return System.getProperty("graphfeed.launcher") != null
        ? "--memory, where the command has it, or with -Xmx in JAVA_OPTS"
        : "Java's -Xmx, which Python takes from JAVA_OPTS";
  }

  private String ofDisk(@Nullable String known) {
    if (known == null && passesThrough("org\\.apache\\.spark\\.(shuffle|storage|.*\\.sort)\\..*")) {
      return ("%s filled the disk of Spark's local folder, by default %s (%s); free some space"
              + " there, or name another folder with spark.local.dir or SPARK_LOCAL_DIRS")
          .formatted(process(), System.getProperty("java.io.tmpdir"), lastWords());
    }
    if (passesThrough("org\\.apache\\.hadoop\\.fs\\.s3a\\.S3ADataBlocks.*")) {
      return ("%s filled the disk where uploads to S3 wait (%s); free some space there, or name"
              + " another folder with spark.hadoop.fs.s3a.buffer.dir")
          .formatted(process(), lastWords());
    }
    return (known == null ? process() + " cannot write its output: " + lastWords() : known)
        + "; free some space on that disk, or give an output path on another";
  }

  private String process() {
    Matcher executor = find(EXECUTOR);
    return executor == null
        ? "this process"
        : "executor " + executor.group(2) + " on " + executor.group(1);
  }

  private String lastWords() {
    return String.valueOf(chain.get(chain.size() - 1).getMessage()).lines().findFirst().orElse("");
  }

  private @Nullable Matcher find(Pattern words) {
    return chain.stream()
        .map(cause -> words.matcher(String.valueOf(cause.getMessage())))
        .filter(Matcher::find)
        .findFirst()
        .orElse(null);
  }

  private boolean passesThrough(String classNames) {
    return chain.stream()
        .flatMap(cause -> Arrays.stream(cause.getStackTrace()))
        .anyMatch(frame -> frame.getClassName().matches(classNames));
  }
}

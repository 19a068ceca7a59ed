package io.graphfeed.dataset.internal.remote;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.util.Sizes;
import java.nio.file.Path;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The settings for copying remote files to a host: the folder, its size limit, and the threads. */
public record CopySettings(Path directory, OptionalLong limit, int threads) {
  public static final String DIRECTORY = "spark.graphfeed.copy.dir";
  public static final String LIMIT = "spark.graphfeed.copy.limit";
  public static final String THREADS = "spark.graphfeed.copy.threads";

  // YARN deletes java.io.tmpdir with the container, and /tmp is often in RAM.
  private static final String DEFAULT_DIRECTORY = "/var/tmp";
  private static final String DEFAULT_THREADS = "8";
  private static final int MAX_THREADS = 256;

  /** {@code settings} gives a key's value, or null. */
  public static CopySettings from(Function<String, @Nullable String> settings) {
    String directory = Objects.requireNonNullElse(settings.apply(DIRECTORY), DEFAULT_DIRECTORY);
    require(
        directory.startsWith("/"), "%s is an absolute local path, not '%s'", DIRECTORY, directory);
    String threads = Objects.requireNonNullElse(settings.apply(THREADS), DEFAULT_THREADS);
    require(
        threads.matches("[1-9]\\d{0,2}") && Integer.parseInt(threads) <= MAX_THREADS,
        "%s is 1 to %d, not '%s'",
        THREADS,
        MAX_THREADS,
        threads);
    return new CopySettings(
        Path.of(directory), limit(settings.apply(LIMIT)), Integer.parseInt(threads));
  }

  private static OptionalLong limit(@Nullable String text) {
    OptionalLong bytes = text == null ? OptionalLong.empty() : Sizes.parse(text);
    require(
        text == null || bytes.isPresent(),
        "%s is a size such as 512m or 1.5t, not '%s'",
        LIMIT,
        text);
    return bytes;
  }
}

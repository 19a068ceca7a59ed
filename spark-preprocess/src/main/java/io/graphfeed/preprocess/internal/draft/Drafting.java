package io.graphfeed.preprocess.internal.draft;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.io.PosixStorage;
import io.graphfeed.dataset.internal.util.Secrets;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.FileTable;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.jdbc.JdbcLogin;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Drafts a job file from a source. Its fields are the options for this. */
public final class Drafting {
  /** {@code warnings} are also in the text. */
  public record Result(String text, int tables, int references, List<String> warnings) {}

  public @Nullable String user;
  public @Nullable String passwordVariable;
  public @Nullable Path passwordFile;
  public @Nullable String schema;
  public @Nullable Charset encoding;
  public Consumer<String> progress = message -> {};

  private final SparkSession spark;

  /** The session must be local, since its tasks spill to this host's temporary folder. */
  public Drafting(SparkSession spark) {
    this.spark = spark;
  }

  /**
   * Proposes a job for these tables.
   *
   * @param source a JDBC URL, a RelBench manifest or its folder, or a folder of tables
   * @param folder where the job file will be
   */
  public Result draft(String source, Path folder) {
    Draft draft = new Draft(folder);
    if (source.startsWith("jdbc:")) {
      addDatabase(draft, source);
    } else {
      addFiles(draft, source);
    }
    survey(draft);
    if (draft.tables.isEmpty()) {
      throw new BadInputException(
          source,
          draft.warnings.isEmpty()
              ? "it has no tables"
                  + (source.startsWith("jdbc:")
                      ? "; choose a schema with --schema"
                      : " in CSV, Parquet, ORC or JSON Lines files")
              : "none of its tables can be read; " + String.join("; ", draft.warnings));
    }
    TimeGuesses.propose(draft);
    int references = draft.tables.stream().mapToInt(table -> table.links.size()).sum();
    if (references == 0) {
      draft.warnings.add(
          "no table references another, so add references or edges before you run the job");
    }
    return new Result(
        DraftWriter.text(draft),
        (int) draft.tables.stream().filter(table -> table.source != null).count(),
        references,
        draft.warnings.stream().map(YamlText::printable).toList());
  }

  private void addDatabase(Draft draft, String url) {
    require(encoding == null, "--encoding is for files");
    require(
        Secrets.hide(url).equals(url),
        "the URL goes into the job file, so take the password out of it, and give --password-env or --password-file");
    String file =
        passwordFile == null ? null : passwordFile.toAbsolutePath().normalize().toString();
    DatabaseTables.addTo(draft, spark, JdbcLogin.of(url, user, passwordVariable, file), schema);
    draft.defaults.put("format", "jdbc");
    draft.defaults.put("url", YamlText.scalar(url));
    Optional.ofNullable(user).ifPresent(name -> draft.defaults.put("user", YamlText.scalar(name)));
    Optional.ofNullable(passwordVariable)
        .ifPresent(name -> draft.defaults.put("password_env", YamlText.scalar(name)));
    Optional.ofNullable(file)
        .ifPresent(path -> draft.defaults.put("password_file", draft.path(path)));
  }

  private void addFiles(Draft draft, String location) {
    require(
        Stream.of(user, passwordVariable, passwordFile, schema).allMatch(Objects::isNull),
        "--user, --password-env, --password-file and --schema are for a URL that starts with jdbc:");
    require(!location.isEmpty(), "the source's path is empty");
    require(
        Secrets.hide(location).equals(location),
        "the path goes into the job file, so take the credentials out of it");
    Configuration conf = spark.sessionState().newHadoopConf();
    String manifest = InputFiles.pathOf(location).toString() + "/manifest.yaml";
    List<InputFiles.File> files = InputFiles.list(conf, location);
    boolean isManifest = files.size() == 1 && location.matches("(?is).*(\\.ya?ml|manifest\\.json)");
    if (isManifest || files.stream().anyMatch(file -> file.path().equals(manifest))) {
      require(encoding == null, "--encoding is for text files");
      RelBenchTables.addTo(draft, spark, isManifest ? location : manifest);
      return;
    }
    Optional.ofNullable(encoding)
        .ifPresent(own -> draft.defaults.put("encoding", YamlText.scalar(own.name())));
    // The survey finds ids like 12.0 itself.
    FileTable options =
        FileTable.at(location).encoding(encoding == null ? UTF_8 : encoding).floatIds(false);
    FolderTables.addTo(draft, spark, location, options.textOptions());
  }

  /** Readers spill through a dataset's writer, so this begins a dataset that it never commits. */
  private void survey(Draft draft) {
    try {
      Path scratch = Files.createTempDirectory("graphfeed-init").toAbsolutePath();
      try (DatasetWriter writer =
              DatasetWriter.begin(DatasetFolder.local(scratch.resolve("values")), false);
          JobContext run = new JobContext(spark, writer, false, false, progress)) {
        Survey survey = new Survey(run);
        List.copyOf(draft.tables).forEach(table -> read(draft, table, survey));
        if (draft.guessesKeys) {
          KeyGuesses.propose(draft, survey);
          LinkGuesses.propose(draft, survey);
        } else {
          LinkGuesses.checkDeclared(draft, survey);
        }
      } finally {
        PosixStorage.deleteTree(scratch);
      }
    } catch (IOException e) {
      throw new GraphFeedException("cannot use the temporary folder: " + e, e);
    }
  }

  /** Where keys are declared, only times are in question. The first column counts the rows. */
  private static boolean isNeeded(DraftTable table, String column) {
    return table.time.contains(column)
        || TimeGuesses.mayBeTime(table, column)
        || table.names().indexOf(column) == 0;
  }

  private static void read(Draft draft, DraftTable table, Survey survey) {
    List<String> columns =
        table.names().stream().filter(c -> draft.guessesKeys || isNeeded(table, c)).toList();
    List<List<String>> keys = new ArrayList<>(table.declared.keySet());
    if (table.key.isEmpty()) {
      keys.addAll(draft.guessesKeys ? KeyGuesses.singles(table) : List.of());
    } else if (draft.guessesKeys
        || draft.tables.stream().anyMatch(t -> t.declared.containsValue(table))) {
      keys.add(table.key);
    }
    try {
      survey.read(table, columns, keys);
      if (table.rows == 0) {
        throw new BadInputException(table.type, "it has no rows");
      }
    } catch (Exception failure) {
      // Spark wraps a task's exception in its own, which is checked but undeclared.
      if (!(GraphFeedException.findIn(failure) instanceof BadInputException reason)) {
        throw failure;
      }
      draft.tables.remove(table);
      draft.leaveOut(table.type, reason);
    }
  }
}

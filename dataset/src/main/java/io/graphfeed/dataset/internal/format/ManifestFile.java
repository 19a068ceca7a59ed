package io.graphfeed.dataset.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.DatasetException.Kind;
import io.graphfeed.dataset.internal.util.Sizes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;

/** Reads and writes {@code graphfeed.json}. */
public final class ManifestFile {
  public static final String NAME = "graphfeed.json";

  /** Writers lock this file. It also marks the folder as graphfeed's before the first commit. */
  public static final String LOCK_NAME = "graphfeed.lock";

  private static final String REPLACED_RUNS = "replaced_runs";
  private static final String KEEP_RUNS = "keep_runs";
  private static final String OWN_CHECKSUM = "manifest_crc32";
  private static final String QUOTED_CHECKSUM = '"' + OWN_CHECKSUM + '"';

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
          .enable(DeserializationFeature.READ_ENUMS_USING_TO_STRING)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private ManifestFile() {}

  public static byte[] encode(Manifest manifest) {
    return encode(new RunHistory(manifest, List.of(), RunHistory.DEFAULT_KEEP));
  }

  public static byte[] encode(RunHistory history) {
    ObjectNode tree = JSON.valueToTree(history.current());
    if (!history.replaced().isEmpty()) {
      tree.set(REPLACED_RUNS, JSON.valueToTree(history.replaced()));
    }
    if (history.keep() != RunHistory.DEFAULT_KEEP) {
      tree.put(KEEP_RUNS, history.keep());
    }
    String object = tree.toPrettyString();
    String head = object.substring(0, object.lastIndexOf('}')).stripTrailing() + ",\n  ";
    return (head + QUOTED_CHECKSUM + " : " + checksum(head) + "\n}\n").getBytes(UTF_8);
  }

  /** Whether graphfeed wrote this file, whatever state it is in. */
  public static boolean isOurs(byte[] content) {
    return new String(content, UTF_8).contains(QUOTED_CHECKSUM);
  }

  /** {@code file} names the content in errors. */
  public static Manifest parse(String file, byte[] content) {
    return parseHistory(file, content).current();
  }

  /** For a writer, which can also replace a manifest that is absent or damaged. */
  public static Optional<RunHistory> parseIfSound(byte[] content) {
    try {
      return Optional.of(parseHistory(NAME, content));
    } catch (DatasetException e) {
      return Optional.empty();
    }
  }

  static RunHistory parseHistory(String file, byte[] content) {
    try {
      String text = new String(content, UTF_8);
      JsonNode tree = JSON.readTree(text);
      checkVersion(file, tree.path("format_version"));
      String head = text.substring(0, Math.max(0, text.lastIndexOf(QUOTED_CHECKSUM)));
      if (tree.path(OWN_CHECKSUM).asLong(-1) != checksum(head)) {
        throw damaged(file, "the manifest does not match its own checksum");
      }
      OlderManifests.upgrade((ObjectNode) tree);
      Manifest manifest = JSON.treeToValue(tree, Manifest.class);
      checkFiles(file, manifest);
      return new RunHistory(
          manifest, replacedRuns(file, tree), tree.path(KEEP_RUNS).asInt(RunHistory.DEFAULT_KEEP));
    } catch (JacksonException e) {
      throw damaged(file, "not a valid manifest: " + e.getOriginalMessage());
    }
  }

  private static List<String> replacedRuns(String file, JsonNode tree) {
    List<String> ids = new ArrayList<>();
    for (JsonNode id : tree.path(REPLACED_RUNS)) {
      if (!RunHistory.RUN_ID.matcher(id.asText()).matches()) {
        throw damaged(file, "not a valid manifest: " + id + " is no run's id");
      }
      ids.add(id.asText());
    }
    return ids;
  }

  // A copy that changed the line endings is still whole.
  private static long checksum(String text) {
    CRC32 crc = new CRC32();
    crc.update(text.replace("\r", "").getBytes(UTF_8));
    return crc.getValue();
  }

  private static void checkVersion(String file, JsonNode version) {
    if (!version.isInt() || version.intValue() < 1) {
      throw damaged(file, "not a valid manifest: it has no format_version");
    }
    if (version.intValue() > Manifest.FORMAT_VERSION) {
      throw new DatasetException(
          Kind.TOO_NEW,
          file,
          "format version %d is newer than this release reads (%d); upgrade graphfeed"
              .formatted(version.intValue(), Manifest.FORMAT_VERSION));
    }
  }

  private static void checkFiles(String file, Manifest manifest) {
    int block = manifest.checksumBlockBytes();
    manifest
        .files()
        .forEach(
            (path, entry) -> {
              if (!isUnderData(path)) {
                throw damaged(file, "it names a file outside data/: " + path);
              }
              if (block < 1 || entry.crc32().length != Sizes.ceilDiv(entry.bytes(), block)) {
                throw damaged(file, "its checksums do not cover " + path);
              }
            });
    if (manifest.rejects() != null && !manifest.files().containsKey(manifest.rejects())) {
      throw damaged(file, "it has no checksums for " + manifest.rejects());
    }
    for (Manifest.NodeType type : manifest.nodeTypes()) {
      if (!manifest.files().keySet().containsAll(type.idMap())) {
        throw damaged(file, "it has no checksums for the id map of " + type.name());
      }
    }
  }

  private static boolean isUnderData(String path) {
    Path normal = Path.of(path).normalize();
    return normal.startsWith("data") && normal.getNameCount() > 1;
  }

  private static DatasetException damaged(String file, String cause) {
    return new DatasetException(Kind.DAMAGED, file, cause);
  }
}

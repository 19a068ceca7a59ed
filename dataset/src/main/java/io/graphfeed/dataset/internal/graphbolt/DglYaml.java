package io.graphfeed.dataset.internal.graphbolt;

import io.graphfeed.dataset.DatasetException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A value in GraphBolt's {@code metadata.yaml}. Nothing is constructed from it: all is text. */
final class DglYaml {
  private static final int MAX_BYTES = 3 << 20;

  private final Path file;
  private final String place;
  private final @Nullable Node node;

  private DglYaml(Path file, String place, @Nullable Node node) {
    this.file = file;
    this.place = place;
    this.node = node == null || node.getTag().equals(Tag.NULL) ? null : node;
  }

  static DglYaml read(Path file) {
    String cause;
    try (InputStream in = Files.newInputStream(file)) {
      if (Files.size(file) <= MAX_BYTES) {
        return new DglYaml(file, "", new Yaml().compose(new UnicodeReader(in)));
      }
      cause = "it is over 3 MiB";
    } catch (IOException e) {
      throw DatasetException.ofRead(file, e);
    } catch (MarkedYAMLException e) {
      cause =
          "not valid YAML, at line %d: %s"
              .formatted(e.getProblemMark().getLine() + 1, e.getProblem());
    } catch (RuntimeException e) {
      // SnakeYAML lets plain exceptions out for some escapes and tags.
      boolean binary = e.getCause() instanceof CharacterCodingException;
      cause = "not valid YAML: " + (binary ? "it is not UTF-8" : e.getMessage());
    }
    throw DatasetException.damaged(file, cause);
  }

  boolean exists() {
    return node != null;
  }

  /** As in Python, the last of equal keys counts. */
  DglYaml get(String key) {
    if (!(node instanceof MappingNode mapping)) {
      throw error(exists() ? "is not a mapping" : "is missing");
    }
    Node found = null;
    for (NodeTuple entry : mapping.getValue()) {
      if (entry.getKeyNode() instanceof ScalarNode name && name.getValue().equals(key)) {
        found = entry.getValueNode();
      }
    }
    return new DglYaml(file, place.isEmpty() ? key : place + "." + key, found);
  }

  /** None if the value is missing. */
  List<DglYaml> items() {
    if (node == null) {
      return List.of();
    }
    if (!(node instanceof SequenceNode list)) {
      throw error("is not a list");
    }
    return IntStream.range(0, list.getValue().size())
        .mapToObj(i -> new DglYaml(file, place + "[" + i + "]", list.getValue().get(i)))
        .toList();
  }

  String text() {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw error(exists() ? "is not text" : "is missing");
  }

  String textOr(String absent) {
    return exists() ? text() : absent;
  }

  DatasetException error(String problem) {
    return DatasetException.damaged(
        file, (place.isEmpty() ? "its content" : place) + " " + problem);
  }
}

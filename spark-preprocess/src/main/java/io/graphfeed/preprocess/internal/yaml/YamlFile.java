package io.graphfeed.preprocess.internal.yaml;

import io.graphfeed.dataset.internal.yaml.YamlNode;
import io.graphfeed.dataset.internal.yaml.YamlParser;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A user's YAML file on any Hadoop file system, and the folder where its relative paths start. */
public record YamlFile(YamlNode root, Path folder) {
  public static YamlFile read(Configuration conf, String location) {
    InputFiles.File file = onlyFile(conf, location);
    try (InputStream in = file.open(conf)) {
      return new YamlFile(
          YamlParser.read(in, errorsIn(file.name())), new Path(file.path()).getParent());
    } catch (IOException e) {
      throw InputFiles.unreadable(file.name(), e);
    }
  }

  /** {@code name} stands for the file in errors. */
  public static YamlFile parse(String name, String text, Path folder) {
    return new YamlFile(YamlParser.parse(text, errorsIn(name)), folder);
  }

  public static InputFiles.File onlyFile(Configuration conf, String location) {
    List<InputFiles.File> files = InputFiles.list(conf, location);
    if (files.size() != 1) {
      throw new BadInputException(location, "expected one file, but found " + files.size());
    }
    return files.get(0);
  }

  private static YamlParser.Errors errorsIn(String file) {
    return new YamlParser.Errors(
        file,
        (place, problem) ->
            new BadInputException(place.isEmpty() ? file : file + ", " + place, problem));
  }
}

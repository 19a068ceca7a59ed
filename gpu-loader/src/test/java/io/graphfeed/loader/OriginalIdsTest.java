package io.graphfeed.loader;

import static io.graphfeed.loader.NamedGraph.ITEMS;
import static io.graphfeed.loader.NamedGraph.USERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphDataset;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OriginalIdsTest {
  private GraphDataset data;

  @BeforeEach
  void write(@TempDir Path directory) throws IOException {
    data = NamedGraph.write(directory);
  }

  /** Gives the ids of one type in a batch of the users 1 and 2. */
  public static final class IdsOf implements BiFunction<GraphDataset, String, List<String>> {
    @Override
    public List<String> apply(GraphDataset dataset, String type) {
      LoaderBuilder options = Loader.on(dataset).device(Device.CPU).sample(Sampler.neighbor(1));
      try (Loader loader =
          options.seeds(Seeds.nodesByRow(1, 2).type("user")).shuffle(false).build()) {
        return loader.epoch(0).iterator().next().originalIds(type);
      }
    }
  }

  @Test
  void everyNodeHasItsIdEvenAfterTheDatasetIsClosed() {
    List<String> seen = new ArrayList<>();
    try (Loader loader = Loader.on(data).device(Device.CPU).layerwise().batchSize(100).build()) {
      data.close();
      for (Minibatch batch : loader.epoch(0)) {
        assertThat(batch.originalIds())
            .isEqualTo(
                Arrays.stream(batch.nodes().toLongArray())
                    .mapToObj(node -> node < ITEMS ? "" + node : USERS.get((int) node - ITEMS))
                    .toList());
        seen.addAll(batch.originalIds("user"));
      }
    }
    assertThat(seen).containsExactlyInAnyOrderElementsOf(USERS);
  }

  @Test
  void theMapIsReadOnceAndOnlyWhenAskedFor() throws IOException {
    Path file = data.idMapFiles("user").get(1);
    byte[] sound = Files.readAllBytes(file);
    byte[] damaged = sound.clone();
    damaged[40] ^= 1;
    Files.write(file, damaged);
    assertThat(new IdsOf().apply(data, "item")).containsExactly("1", "2");
    assertThatThrownBy(() -> new IdsOf().apply(data, "user"))
        .isInstanceOf(DatasetException.class)
        .hasMessageContaining(file.toString());
    Files.write(file, sound);
    assertThat(new IdsOf().apply(data, "user")).isEqualTo(USERS.subList(1, 3));
    Files.delete(file);
    assertThat(new IdsOf().apply(data, "user")).isEqualTo(USERS.subList(1, 3));
  }

  @Test
  @SuppressWarnings("unchecked")
  void anIdMapNeedsNoneOfSparksJars() throws Exception {
    ClassLoader withoutSpark =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.matches("(org.apache.(?!commons.compress)|io.graphfeed.loader).*")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    URL[] ours = {locationOf(Loader.class), locationOf(IdsOf.class)};
    try (URLClassLoader classes = new URLClassLoader(ours, withoutSpark)) {
      var ids =
          (BiFunction<GraphDataset, String, List<String>>)
              classes.loadClass(IdsOf.class.getName()).getConstructor().newInstance();
      assertThat(ids.apply(data, "item")).containsExactly("1", "2");
      assertThat(ids.apply(data, "user")).isEqualTo(USERS.subList(1, 3));
    }
  }

  private static URL locationOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}

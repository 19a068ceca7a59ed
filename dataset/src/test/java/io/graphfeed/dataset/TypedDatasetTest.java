package io.graphfeed.dataset;

import static io.graphfeed.dataset.TinyDataset.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedDatasetTest {
  @TempDir Path temp;

  @Test
  void offersEachArrayUnderItsType() throws IOException {
    RawDataset raw = new RawDataset(temp);
    try (GraphDataset data = GraphDataset.open(raw.write());
        MappedArray size = data.feature("item/x").map()) {
      assertThat(data.nodeOffset("item")).isZero();
      assertThat(data.nodeOffset("user")).isEqualTo(2);
      assertThat(values(data.edgeTypeIndices().orElseThrow())).isEqualTo(raw.arrays.get("types"));
      assertThat(values(data.edgeIds().orElseThrow())).isEqualTo(raw.arrays.get("ids"));
      assertThat(values(data.times().orElseThrow())).isEqualTo(raw.arrays.get("times"));
      assertThat(data.weights().orElseThrow().dtype()).isEqualTo(DType.FLOAT32);
      assertThat(data.features()).containsOnlyKeys("item/x");
      assertThat(data.nodeFeatures("item").get("x")).isSameAs(size.stored());
      assertThat(data.nodeFeatures("user")).isEmpty();
      assertThat(new double[] {size.getDouble(0), size.getDouble(1)}).containsExactly(1.5, -2);
      assertThat(values(data.edgeFeatures("user:buys:item").get("x"))).containsExactly(5, 6, 7, 8);

      assertThat(data.task("kind").sets(Split.TRAIN)).containsOnlyKeys("item", "user");
      assertThat(data.task("kind").sets(Split.TEST)).isEmpty();
      assertThatThrownBy(data.task("kind")::sets).hasMessageContaining("[item, user]");
      SeedSet links = data.task("links").sets().get(Split.TEST);
      assertThat(data.task("links").kind()).isEqualTo("link_prediction");
      assertThat(links.type()).isEqualTo("user:buys:item");
      assertThat(values(links.times().orElseThrow())).containsExactly(1, 0);

      assertThatThrownBy(() -> data.nodeOffset("users")).hasMessageEndingWith("mean 'user'?");
      assertThatThrownBy(() -> data.feature("x")).hasMessageEndingWith("mean 'item/x'?");
      assertThatThrownBy(() -> data.task("link")).hasMessageEndingWith("mean 'links'?");
      assertThatThrownBy(() -> data.edgeFeatures("buys"))
          .isInstanceOf(InvalidOptionException.class)
          .hasMessageEndingWith("mean 'user:buys:item'?");
    }
    assertThat(Verification.of(temp).problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          indptr  | 0 4 3 5 6 6  | node 1 has offsets 4 to 3
          indices | 1 4 3 2 2 0  | edge 3 has source 2
          indices | 1 4 1 3 2 0  | edge 2 has source 1, outside 2 to 4
          indices | 2 4 2 3 2 0  | edge 0 has source 2, outside 0 to 1
          types   | 0 2 2 0 2 1  | edge 3 has type 0, after 2
          types   | 0 2 2 2 3 1  | edge 4 has type 3, of only 3
          types   | 0 2 2 2 2 0  | node 3 is no item
          types   | 0 2 2 2 2    | not the shape [6]
          times   | 0 8 7 7 1 0  | edge 2 has time 7, after 8
          ids     | 0 0 2 1 3 0  | edge 2 has id 2, which is not its rank
          ids     | 0 1 2 3 0 0  | not its rank
          weights | 1 0 2 -3 4 1 | edge 3 has weight -3.0
          price   | 5 6 7        | has 3 rows, but 'user:buys:item' has 4 edges
          pairs   | 2 1 0 2      | entry 3 is node 2, of only 2
          users   | 3 0          | entry 0 is node 3, of only 3
          labels  | 1 2          | entry 1 is class 2, of only 2
          labels  | 1            | 1 labels for 2 seeds
          """)
  void verificationNamesTheArrayThatBreaksTheStructure(String name, String values, String cause)
      throws IOException {
    RawDataset raw = new RawDataset(temp);
    raw.arrays.put(name, Arrays.stream(values.split(" ")).mapToLong(Long::parseLong).toArray());
    assertThat(Verification.of(raw.write()).problems())
        .singleElement()
        .satisfies(problem -> assertThat(problem).hasMessageContainingAll(name + ".npy", cause));
  }
}

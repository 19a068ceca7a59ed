package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.preprocess.Transform.categoryIndex;
import static io.graphfeed.preprocess.Transform.impute;
import static io.graphfeed.preprocess.Transform.imputeMostFrequent;
import static io.graphfeed.preprocess.Transform.multiHot;
import static io.graphfeed.preprocess.Transform.oneHot;
import static io.graphfeed.preprocess.internal.features.codec.Encoded.feature;
import static io.graphfeed.preprocess.internal.features.codec.Encoded.read;
import static io.graphfeed.preprocess.internal.features.codec.MemoryRows.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.Feature;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CategoriesTest {
  @TempDir Path folder;

  private double[] stored(Feature feature, Object... rows) {
    return read(feature, rows).fit().values(folder);
  }

  @Test
  void eachColumnIsNumberedInIdOrder() {
    Encoded x =
        read(feature(categoryIndex()), list("b", 10), list("B", "9.0"), list("07", null), null)
            .fit();
    assertThat(x.codec().state().get("categories"))
        .isEqualTo(List.of(List.of("07", "B", "b"), List.of("9", "10")));
    assertThat(x.values(folder, 0, 1, 2, 3, -1)).containsExactly(2, 1, 1, 0, 0, 2, 3, 2, 3, 2);
    assertThat(stored(feature(oneHot()), list("b", 1), list("a", null)))
        .containsExactly(0, 1, 1, 1, 0, 0);
  }

  @Test
  void multiHotCountsRepeatsOnce() {
    assertThat(stored(feature(multiHot(".*")), "b.*a .* b.*", "c", null, ".*"))
        .containsExactly(1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    assertThat(stored(feature(multiHot()), list("a", null, "[b]"), list(), list("a")))
        .containsExactly(1, 1, 0, 0, 0, 1);
    assertThatThrownBy(() -> read(feature(multiHot()), "['a', 'b']"))
        .hasMessageContaining("looks like a list");
  }

  @Test
  void aSizeKeepsIntegersAndNeedsNoFit() {
    assertThat(read(feature(multiHot(4)), list(3, 1, 3), "[2, 0]").values(folder))
        .containsExactly(0, 1, 0, 1, 1, 0, 1, 0);
    assertThat(read(feature(oneHot(3)), 2, null).values(folder)).containsExactly(0, 0, 1, 0, 0, 0);
    assertThat(read(feature(categoryIndex(9)), 8, null).values(folder)).containsExactly(8, 9);
    for (Object bad : list(4, -1, "01", "1|x")) {
      assertThatThrownBy(() -> read(feature(multiHot("|", 4)), bad))
          .isInstanceOf(BadInputException.class)
          .hasMessageContainingAll("row 0", "from 0 to 3");
    }
  }

  @Test
  void imputesACategory() {
    assertThat(
            stored(feature(imputeMostFrequent(), categoryIndex()), "c", "b", null, "c", "b", "a"))
        .containsExactly(2, 1, 1, 2, 1, 0);
    assertThat(stored(feature(impute("?"), oneHot()), "a", null)).containsExactly(0, 1, 1, 0);
    assertThat(stored(feature(impute(5), categoryIndex(9)), 1, null)).containsExactly(1, 5);
  }

  @Test
  void aReplayKeepsTheCategories() {
    Feature index = feature(imputeMostFrequent(), categoryIndex());
    Encoded earlier = read(index, "é", 5, "é").fit(3, 3, 1);
    assertThat(read(index, "new", null, 5).replaying(earlier).values(folder))
        .containsExactly(2, 1, 0);
    Feature hot = feature(multiHot("|"));
    assertThat(read(hot, "a|c").replaying(read(hot, "b|c").fit()).values(folder))
        .containsExactly(0, 1);
    assertThatThrownBy(() -> read(feature(multiHot(",")), "a").replaying(read(hot, "a").fit()))
        .isInstanceOf(InvalidOptionException.class);
  }

  @Test
  void noOrderOrPartitioningChangesTheState() {
    Random random = new Random(3);
    Object[] rows =
        Stream.generate(() -> list(random.nextInt(50), "c" + random.nextInt(50)))
            .limit(300)
            .toArray();
    Encoded x = read(feature(imputeMostFrequent(), oneHot()), rows);
    for (int parts : new int[] {1, 7, 200}) {
      assertThat(x.fit(300, parts, parts).codec().state()).isEqualTo(x.fit().codec().state());
    }
  }

  @Test
  void refusesWhatIsPastALimit() {
    Encoded many = read(feature(categoryIndex()), IntStream.range(0, 100_001).boxed().toArray());
    assertThatThrownBy(() -> many.fit(100_001, 4, 0))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("over 100000 categories");
    Encoded narrow =
        read(feature(categoryIndex()).dtype(DType.INT8), IntStream.range(0, 128).boxed().toArray());
    assertThatThrownBy(narrow::fit).hasMessageContaining("reach 128, which int8 cannot hold");
    assertThatThrownBy(() -> stored(feature(oneHot(600_000)), list(1, 2)))
        .hasMessageContaining("1200000 elements");
    assertThatThrownBy(() -> read(feature(oneHot()), "x".repeat(4097)))
        .hasMessageContaining("longer than 4096");
    assertThatThrownBy(() -> stored(feature(multiHot()), null, list()))
        .hasMessageContaining("no row has a value");
  }
}

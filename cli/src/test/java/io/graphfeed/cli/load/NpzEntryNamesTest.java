package io.graphfeed.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpzEntryNamesTest {
  @ParameterizedTest
  @CsvSource({
    "a:to:b/indptr_0, a:to:b/indptr_0",
    "ítem 1.5%/x, ítem 1.5%/x",
    "../nodes, %2E./nodes",
    "a/../../x, a/%2E./%2E./x",
    "/x, %2Fx",
    "c:/x, c%3A/x",
    "..\\x, ..%5Cx",
    "%2Fx, %252Fx",
    "seeds.npy, seeds%2Enpy"
  })
  void onlyWhatWouldBeMisreadIsEncoded(String key, String entry) {
    assertThat(NpzEntryNames.of(key, Set.of(key, "seeds"))).isEqualTo(entry + ".npy");
  }
}

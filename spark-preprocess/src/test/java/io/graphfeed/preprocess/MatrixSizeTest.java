package io.graphfeed.preprocess;

import static io.graphfeed.preprocess.Tables.assertBad;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatrixSizeTest {
  @TempDir Path temp;

  @ParameterizedTest
  @ValueSource(strings = {"1099511627777 1 0", "1 999999999999999999 0"})
  void aSizeLinePastTheNodeLimitIsRefusedAtOnce(String size) {
    String text = "%%MatrixMarket matrix coordinate pattern general\n" + size + "\n";
    assertBad(() -> new Tables(temp, 10).file("a.mtx", text), "a.mtx, line 2", "at most 2^40");
  }
}

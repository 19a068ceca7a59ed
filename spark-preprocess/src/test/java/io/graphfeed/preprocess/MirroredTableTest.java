package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirroredTableTest {
  @TempDir Path temp;

  private Preprocess job(String back) {
    TaskOptions links = TaskOptions.linkPrediction("links").split(Splits.byColumn("part"));
    return Preprocess.with(Fixtures.spark())
        .edges(
            "u:rates:m",
            Fixtures.csv(temp, "s,d,part\n1,7,train\n2,8,test\n"),
            e -> e.src("s").dst("d").task(links))
        .edges("m:rated_by:u", Fixtures.csv(temp, "s,d\n" + back), e -> e.src("s").dst("d"));
  }

  @Test
  void aTableThatGivesHeldOutEdgesAwayIsRefused() {
    assertThatThrownBy(() -> job("8,2\n7,1\n").writeTo(temp.resolve("leaks")))
        .hasMessageContaining("'m:rated_by:u' mirrors 'u:rates:m'");
    assertThat(job("7,1\n").writeTo(temp.resolve("sound")).open().edgeCount()).isEqualTo(2);
  }
}

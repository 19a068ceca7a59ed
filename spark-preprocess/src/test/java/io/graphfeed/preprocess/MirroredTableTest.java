package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

  /** Rating {@code i} has the time {@code i}, and those from 9,000 on are held out. */
  private Preprocess ratings(IntStream back, int taskRows, UnaryOperator<EdgeOptions> options) {
    TaskOptions next = TaskOptions.linkPrediction("next").split(Splits.byTime(9000, 9500));
    return Preprocess.with(Fixtures.spark(taskRows))
        .edges(
            "u:rates:m",
            rows(IntStream.range(0, 10_000)),
            e -> e.src("u").dst("m").time("t").task(next))
        .edges("m:back:u", rows(back), e -> options.apply(e.src("m").dst("u")));
  }

  private FileTable rows(IntStream numbers) {
    return Fixtures.csv(
        temp,
        numbers
            .mapToObj(i -> i % 97 + "," + i / 97 + "," + i + "," + i / 2 + "\n")
            .collect(Collectors.joining("", "u,m,t,half\n", "")));
  }

  private void assertRefused(Preprocess job) {
    assertThatThrownBy(() -> job.writeTo(temp.resolve("leaks")))
        .hasMessageContainingAll("mirrors", "'m:back:u'", "'u:rates:m'", "'reverse'");
  }

  @Test
  void aMirrorNeedNotBeExact() {
    assertRefused(ratings(IntStream.range(0, 50).map(i -> 200 * i), 2000, e -> e));
    assertRefused(ratings(IntStream.range(0, 10_200), 100_000, e -> e.time("half").dedup()));
    assertRefused(
        ratings(IntStream.range(0, 10_000), 100_000, e -> e.task(TaskOptions.linkPrediction("own")))
            .strategy(Strategy.SQL));
  }

  @Test
  void anotherRelationPassesEvenIfMostOfItsPairsAreShared() {
    IntStream tags = IntStream.range(0, 1100).map(i -> 10 * i);
    assertThat(ratings(tags, 2000, e -> e).writeTo(temp.resolve("tags")).open().edgeTypes())
        .containsEntry("m:back:u", 1100L);
  }
}

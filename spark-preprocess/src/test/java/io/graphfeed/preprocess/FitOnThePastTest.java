package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which rows a transform is fitted on, in a job with a split by time. */
class FitOnThePastTest {
  private static final Feature SCALED = Feature.of("x", "x").transform(Transform.minMax());
  private static final String NODES = "id,t,x\n1,1,0\n2,9,10\n3,10,40\n";

  @TempDir Path temp;

  private FileTable csv(String text) {
    return Fixtures.csv(temp, text);
  }

  private static TaskOptions split(String name, long validationFrom) {
    return TaskOptions.seeds(name).split(Splits.byTime(validationFrom, 30));
  }

  private Preprocess job(Feature feature, long validationFrom) {
    FileTable edges = csv("s,d,t,x\n1,1,1,0\n1,2,9,10\n1,3,10,40\n");
    UnaryOperator<EdgeOptions> timed = e -> e.src("s").dst("d").time("t").feature(feature);
    return Preprocess.with(Fixtures.spark())
        .overwrite()
        .edges("a:task:b", edges, e -> timed.apply(e).task(split("next", validationFrom)))
        .edges("a:other:b", edges, timed);
  }

  private Readback write(Preprocess job) {
    return new Readback(job.writeTo(temp.resolve("out")));
  }

  @Test
  void everyTableWithTimesIsFittedOnThePast() {
    Readback stored =
        write(
            job(SCALED, 20)
                .nodes("b", csv(NODES), n -> n.id("id").time("t").feature(SCALED))
                .nodes("a", csv(NODES), n -> n.id("id").time("t").task(split("earlier", 10)))
                .nodes("a", csv(NODES), n -> n.id("id").feature(SCALED))
                .nodes("c", csv(NODES), n -> n.id("id").feature(SCALED)));
    assertThat(stored.edges("a:task:b")).containsExactly("1>1 0 1", "1>2 1 9", "1>3 4 10");
    assertThat(stored.edges("a:other:b")).containsExactly("1>1 0 1", "1>2 1 9", "1>3 4 10");
    assertThat(stored.feature("b", "x")).containsExactly("0", "1", "4");
    assertThat(stored.feature("a", "x")).containsExactly("0", "1", "4");
    assertThat(stored.feature("c", "x")).containsExactly("0", "0.25", "1");
  }

  @Test
  void historyIsFittedOnOnlyByRequest() {
    assertThat(write(job(SCALED, 10)).history("a:task:b")).containsExactly("1>3 4 10");
    Readback all = write(job(SCALED.fitOnAll(), 10));
    assertThat(all.history("a:task:b")).containsExactly("1>3 1 10");
    assertThat(all.edges("a:other:b")).endsWith("1>3 1 10");
  }

  @Test
  void anAddedFeatureFollowsTheStoredSplit() {
    write(job(SCALED, 10));
    PreprocessResult added =
        Preprocess.with(Fixtures.spark())
            .nodes("b", csv(NODES), n -> n.id("id").time("t").feature(SCALED))
            .addTo(temp.resolve("out").toString());
    assertThat(new Readback(added).feature("b", "x")).containsExactly("0", "1", "4");
  }

  @Test
  void aTableWithNoPastIsRefused() {
    for (Transform transform : List.of(Transform.minMax(), Transform.oneHot())) {
      assertThatThrownBy(() -> write(job(Feature.of("x", "x").transform(transform), 1)))
          .isInstanceOf(BadInputException.class)
          .hasMessageContainingAll("feature 'x'", "earlier than 1", "fit: all");
    }
  }
}

package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.Split;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares tasks that have tables of their own with plain loops over seeded random rows. */
class RandomTaskTablesTest {
  private static final int USERS = 25;
  private static final long VALIDATION = 60;
  private static final long TEST = 85;

  private record Event(int user, long time, @Nullable Double amount, String status) {}

  private record Seed(int user, long time, int label) {}

  private record Window(
      String label, boolean isClass, boolean active, Function<List<Event>, OptionalDouble> naive) {}

  private static final List<Window> WINDOWS =
      List.of(
          new Window("count(*) = 0", true, false, own -> flag(own.isEmpty())),
          new Window("sum(amount)", false, false, own -> OptionalDouble.of(amounts(own).sum())),
          new Window("mean(amount)", false, true, own -> amounts(own).average()),
          new Window(
              "min(amount) <= 2",
              true,
              false,
              own -> amounts(own).min().stream().map(least -> least <= 2 ? 1 : 0).findAny()),
          new Window(
              "any(status != 'it''s ok')",
              true,
              true,
              own -> flag(own.stream().anyMatch(event -> !event.status.equals("it's ok")))),
          new Window(
              "count(amount > 10)",
              false,
              true,
              own -> OptionalDouble.of((double) amounts(own).filter(one -> one > 10).count())));

  @TempDir Path temp;

  private final Random random = new Random(20);
  private final long[] born = random.longs(USERS, -30, 90).toArray();
  private final int length = 7;
  private final List<Event> events = new ArrayList<>();
  private final List<Seed> seeds = new ArrayList<>();

  RandomTaskTablesTest() {
    for (int i = 0; i < 300; i++) {
      // One user has a third of the rows.
      int user = i % 3 == 0 ? 4 : random.nextInt(USERS - 2);
      Double amount = random.nextInt(5) == 0 ? null : random.nextInt(-8, 80) / 4.0;
      String status = random.nextInt(4) == 0 ? "late" : "it's ok";
      events.add(new Event(user, random.nextInt(-20, 130), amount, status));
      seeds.add(new Seed(user, random.nextInt(-20, 130), random.nextInt(3)));
    }
  }

  private static OptionalDouble flag(boolean value) {
    return OptionalDouble.of(value ? 1 : 0);
  }

  private static DoubleStream amounts(List<Event> events) {
    return events.stream().map(Event::amount).filter(Objects::nonNull).mapToDouble(one -> one);
  }

  private Preprocess withGraph(Preprocess job) {
    Row[] users = new Row[USERS];
    Arrays.setAll(users, user -> RowFactory.create(user * 10, born[user]));
    return job.nodes("user", Fixtures.table("id int, t long", users), n -> n.time("t"))
        .edges("user:knows:user", Fixtures.table("a int, b int", RowFactory.create(0, 10)), e -> e);
  }

  private Preprocess withTasks(Preprocess job, int partitions) {
    Collections.shuffle(events, random);
    Collections.shuffle(seeds, random);
    Dataset<Row> orders =
        Fixtures.table(
                "user int, t long, amount double, status string",
                events.stream()
                    .map(e -> RowFactory.create(e.user * 10, e.time, e.amount, e.status))
                    .toArray(Row[]::new))
            .coalesce(partitions);
    FileTable listed =
        Fixtures.csv(
            temp,
            seeds.stream()
                .map(seed -> seed.user * 10 + "," + seed.time + "," + seed.label + "\n")
                .collect(Collectors.joining("", "user,t,y\n", "")));
    Splits split = Splits.byTime(VALIDATION, TEST);
    job.task(
        TaskOptions.classification("listed", "y").split(split),
        "user",
        listed,
        rows -> rows.id("user").time("t").missingNodes(MissingNodes.DROP));
    for (Window window : WINDOWS) {
      TaskOptions task =
          window.isClass
              ? TaskOptions.classification(window.label, window.label)
              : TaskOptions.regression(window.label, window.label);
      job.task(
          task.split(split),
          "user",
          orders,
          rows -> {
            rows.id("user").time("t").window(Integer.toString(length));
            return window.active ? rows.activeOnly().evalTimes(2) : rows;
          });
    }
    return job;
  }

  private List<String> naiveWindows(Window window, Split split) {
    LongSummaryStatistics covered = events.stream().mapToLong(Event::time).summaryStatistics();
    List<Long> times = new ArrayList<>();
    if (split == Split.TRAIN) {
      for (long time = VALIDATION - length; time >= covered.getMin(); time -= length) {
        times.add(0, time);
      }
    } else {
      long end = split == Split.TEST ? covered.getMax() : TEST;
      for (long time = split == Split.TEST ? TEST : VALIDATION;
          time + length <= end && (!window.active || times.size() < 2);
          time += length) {
        times.add(time);
      }
    }
    List<String> rows = new ArrayList<>();
    for (int user = 0; user < USERS; user++) {
      for (long time : times) {
        List<Event> own = new ArrayList<>();
        for (Event event : events) {
          if (event.user == user && event.time > time && event.time <= time + length) {
            own.add(event);
          }
        }
        OptionalDouble label = window.naive.apply(own);
        if (born[user] <= time && label.isPresent() && !(window.active && own.isEmpty())) {
          double stored = (float) label.getAsDouble();
          rows.add(user * 10 + "=" + Double.toString(stored).replaceAll("\\.0$", "") + "@" + time);
        }
      }
    }
    return rows;
  }

  private List<String> naiveListed(Split split) {
    return seeds.stream()
        .filter(seed -> born[seed.user] <= seed.time)
        .filter(s -> split.ordinal() == (s.time < VALIDATION ? 0 : s.time < TEST ? 1 : 2))
        .sorted(
            Comparator.comparing(Seed::user).thenComparing(Seed::time).thenComparing(Seed::label))
        .map(seed -> seed.user * 10 + "=" + seed.label + "@" + seed.time)
        .toList();
  }

  @Test
  void seedsAreTheNaiveOnesHoweverTheJobIsDivided() {
    Readback whole =
        new Readback(
            withTasks(withGraph(Preprocess.with(Fixtures.spark(150))), 2)
                .writeTo(temp.resolve("a")));
    for (Split split : Split.values()) {
      assertThat(whole.seeds("listed", split, "user")).isNotEmpty().isEqualTo(naiveListed(split));
      for (Window window : WINDOWS) {
        assertThat(whole.seeds(window.label, split, "user"))
            .as("%s of %s", split, window.label)
            .isNotEmpty()
            .isEqualTo(naiveWindows(window, split));
      }
    }

    Path later = temp.resolve("b");
    withGraph(Preprocess.with(Fixtures.spark())).strategy(Strategy.SQL).writeTo(later);
    Readback added =
        new Readback(withTasks(Preprocess.with(Fixtures.spark()), 1).addTo(later.toString()));
    assertThat(added.arrays()).isEqualTo(whole.arrays());
  }
}

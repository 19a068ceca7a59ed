package io.graphfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.cli.output.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A dataset of users u0, u1... who know each other, and buy items with weights and dates. */
public final class Shop {
  public static final int USERS = 40;
  public static final int ITEMS = 25;
  public static final String BUYS = "user:buys:item";
  public static final String BOUGHT_BY = "item:bought_by:user";
  public static final String KNOWS = "user:knows:user";

  private static final String JOB =
      """
      time_unit: days
      nodes:
        - {type: user, path: users.csv, id: id, features: [{name: x, columns: [a, b]}]}
        - {type: item, path: items.csv, id: id, features: [{name: x, columns: a}]}
      edges:
        - {type: "user:knows:user", path: knows.csv, src: src, dst: dst}
        - {type: "item:shown_to:user", path: shown.csv, src: item, dst: user}
        - type: user:buys:item
          path: buys.csv
          src: user
          dst: item
          weight: w
          time: day
          reverse: bought_by
          features: [{name: price}]
          tasks: [{name: next, kind: link_prediction, split: [0.65, 0.15, 0.2]}]
      """;

  private Shop() {}

  /** Writes the tables to a folder, and the dataset to {@code shop} within it. */
  public static void write(Path folder) throws IOException {
    Random random = new Random(1);
    table(folder, "users", "id,a,b", USERS, row -> "u" + row + "," + row + "," + -row);
    table(folder, "items", "id,a", ITEMS, row -> item(row) + "," + row);
    table(folder, "knows", "src,dst", 200, row -> "u" + row % USERS + ",u" + random.nextInt(USERS));
    table(
        folder,
        "buys",
        "user,item,w,day,price",
        400,
        row ->
            Output.format(
                "u%d,%s,%d,1970-01-%02d,%d",
                random.nextInt(USERS),
                item(random.nextInt(ITEMS)),
                1 + random.nextInt(50),
                1 + random.nextInt(30),
                random.nextInt(4)));
    table(
        folder, "shown", "item,user", 300, row -> item(row % ITEMS) + ",u" + random.nextInt(USERS));
    Files.writeString(folder.resolve("shop.yaml"), JOB);
    Outcome outcome = Outcome.of("preprocess TMP/shop.yaml --no-dgl --out TMP/shop", folder);
    assertThat(outcome.status()).as(outcome.err()).isZero();
  }

  public static String item(int number) {
    return number == 0 ? "Zoë's 🙂 mug" : number < 10 ? "i" + number : "" + number;
  }

  private static void table(
      Path folder, String name, String header, int count, IntFunction<String> row)
      throws IOException {
    Files.write(
        folder.resolve(name + ".csv"),
        Stream.concat(Stream.of(header), IntStream.range(0, count).mapToObj(row)).toList());
  }
}

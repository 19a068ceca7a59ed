package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.preprocess.internal.draft.Drafting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** Drafts jobs from tables whose keys are known, and runs each as it was written. */
class DraftingTest {
  @TempDir Path temp;

  // Tasks hold so few rows that equal values meet only in the sort.
  private final Drafting drafting = new Drafting(Fixtures.spark(60));

  private void write(String name, String text) throws IOException {
    Files.createDirectories(temp.resolve(name).getParent());
    Files.writeString(temp.resolve(name), text);
  }

  private static String rows(String header, int count, IntFunction<String> row) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(row)
        .collect(Collectors.joining("\n", header + "\n", "\n"));
  }

  private static String day(int number) {
    return LocalDate.of(2020, 1, 1).plusDays(number).toString();
  }

  private Readback run(String job) throws IOException {
    write("job.yaml", job);
    return new Readback(
        JobFile.read(Fixtures.spark(), temp + "/job.yaml")
            .withoutDgl()
            .writeTo(temp.resolve("out")));
  }

  /** Each node entry's type, key, references and time. */
  private static List<String> schema(String job) {
    Map<String, List<Map<String, Object>>> root = new Yaml().load(job);
    return root.get("nodes").stream()
        .map(
            node ->
                Stream.of("type", "id", "references", "time", "time_from")
                    .filter(node::containsKey)
                    .map(key -> node.get(key).toString())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  @Test
  void aFolderGetsTheKeysThatBothNamesAndValuesSupport() throws IOException {
    write("shop/README.txt", "Not a table.");
    write("shop/broken.csv", "id,a\n1,2\n2,3\n3,4,5\n4,5\n");
    write("shop/cities.csv", "code,survey_date\nNA,45292\nZZ,45293\n");
    write(
        "shop/customers.csv",
        rows(
            "id,city,dob,parent_id",
            20,
            i -> i + (i < 9 ? ",NA," : ",ZZ,") + day(-i) + (i < 3 ? ",NULL" : ",1.0")));
    write(
        "shop/orders/part-0.csv",
        rows(
            "orderId,customerId,agentId,cityId,date,time",
            40,
            i -> "%d,%d,3,7,%s,06:00:00".formatted(i, i == 40 ? 99 : 1 + i % 20, day(9 * i))));
    write(
        "shop/lines.csv",
        rows("order_id,line_no,price", 60, i -> (1 + i % 30) + "," + (i > 30 ? 2 : 1) + "," + i));
    write("shop/returns.jsonl", "{\"why\":\"a\",\"order_id\":2,\"line_no\":2}\n".repeat(2));
    write(
        "shop/visits.csv",
        rows(
            "visit_id,customer_id,ts",
            50,
            i -> Math.min(i, 49) + ",1," + (i == 7 ? "\\N" : 1_600_000_000 + i)));

    Drafting.Result job = drafting.draft(temp + "/shop", temp);

    assertThat(schema(job.text()))
        .containsExactly(
            "cities code",
            "customers id {city=cities, parent_id=customers}",
            "lines [order_id, line_no] {order_id=orders} order_id",
            "orders orderId {customerId=customers} [date, time]",
            "returns [] {order_id=orders, order_id,line_no=lines} order_id",
            "visits [] {customer_id=customers} ts");
    assertThat(job.text().replaceAll("\n *#", ""))
        .contains(
            "Not taken for tables: README.txt",
            "path: shop/orders ",
            "cityId is no reference to cities",
            "agentId may be a reference");
    assertThat(job.warnings())
        .satisfiesExactly(
            warning -> assertThat(warning).contains("broken is left out", "line 4"),
            warning ->
                assertThat(warning)
                    .contains("visit_id is not the key", "a repeat in 1 row, such as '49'"),
            warning -> assertThat(warning).contains("customerId", "1 of 40 rows, such as '99'"),
            warning -> assertThat(warning).contains("cities has no time", "survey_date"),
            warning -> assertThat(warning).contains("ts of visits is missing in 1 row"));
    Readback graph = run(job.text());
    assertThat(graph.data.edgeTypes())
        .containsEntry("customers:f2p_city:cities", 20L)
        .containsEntry("customers:f2p_parent_id:customers", 18L)
        .containsEntry("orders:f2p_customerId:customers", 39L)
        .containsEntry("returns:f2p_order_id_line_no:lines", 2L)
        .containsEntry("visits:f2p_customer_id:customers", 49L);
  }

  @Test
  void theEndsOfAnEdgeListNeedNoTable() throws IOException {
    write("pay.csv", "to_bank,to_acct,from_bank,from_acct\n2,A,1,A\n1,B,2,A\n");
    assertThat(run(drafting.draft(temp.toString(), temp).text()).edges("bank_acct:pay:bank_acct"))
        .containsExactlyInAnyOrder("1,A>2,A", "2,A>1,B");
  }

  @Test
  void aDatabaseGivesItsDeclaredKeysUnderAnyNamesAndNeverItsPassword()
      throws IOException, SQLException {
    String url = "jdbc:h2:mem:drafting";
    String odd = "it's: #1\n- \"x\" \\";
    try (Connection database = DriverManager.getConnection(url, "reader", "s3cret");
        Statement sql = database.createStatement()) {
      sql.execute(
          """
          create table "order"("null" int, "b,c" int, placed date, primary key("b,c", "null"));
          create table ODD(a int, "b:" int, c int, d int,
            foreign key(a, "b:") references "order"("null", "b,c"),
            foreign key(c, d) references "order"("null", "b,c"));
          create table unused(id int primary key);
          insert into "order" values (1, 2, '2020-01-01'), (2, 1, '2020-02-01');
          insert into ODD values (1, 2, null, null), (1, 2, 2, 1);
          """
              .replace("ODD", '"' + odd.replace("\"", "\"\"") + '"'));
      write("secret", "s3cret\n");
      drafting.user = "reader";
      drafting.passwordFile = temp.resolve("secret");
      String job = drafting.draft(url, temp).text();

      assertThat(job)
          .doesNotContain("s3cret")
          .contains("password_file: secret", "UNUSED is left out: it has no rows");
      String type = odd.replace(':', '_');
      assertThat(schema(job))
          .containsExactly(type + " [] {1,A=order, D,C=order} 1,A", "order [1, null] PLACED");
      Readback graph = run(job);
      assertThat(graph.edges(type + ":f2p_1_A:order")).hasSize(2).allMatch(e -> e.endsWith(">2,1"));
      assertThat(graph.edges(type + ":f2p_D_C:order")).hasSize(1).allMatch(e -> e.endsWith(">1,2"));

      assertThatThrownBy(() -> drafting.draft(url + ";PASSWORD=s3cret", temp))
          .hasMessageContaining("--password-env")
          .hasMessageNotContaining("s3cret");
    }
  }

  @Test
  void aRelBenchManifestGivesItsKeysAndTimesToTheExampleTask() throws IOException {
    SparkSession spark = Fixtures.spark();
    spark.range(3).toDF("key").write().parquet(temp + "/rel/db/drivers.parquet");
    spark
        .range(200)
        .selectExpr("id % 3 as who", "date_add(date'2020-01-01', int(id)) as day")
        .write()
        .parquet(temp + "/rel/db/results.parquet");
    String manifest =
        """
        name: rel-tiny
        manifest_version: 1
        val_timestamp: '2020-04-01'
        test_timestamp: '2020-05-01 00:00:00'
        tables:
          drivers: {pkey: key, time_col: null, fkeys: {}}
          results: {pkey: null, time_col: day, fkeys: {who: drivers}}
        """;
    write("rel/manifest.yaml", manifest);
    String job = drafting.draft(temp + "/rel", temp).text();

    assertThat(schema(job)).containsExactly("drivers key", "results [] {who=drivers} day");
    assertThat(job).contains("# split: {time: ['2020-04-01', '2020-05-01 00:00:00']}");
    int example = job.indexOf("# split:");
    Readback graph =
        run(job.substring(0, example) + job.substring(example).replaceAll("(?m)^# ", ""));
    assertThat(graph.data.nodeTypes()).containsEntry("results", 31L + 29 + 31 + 30 + 1);
    assertThat(graph.data.tasks()).hasSize(1);

    write("rel/manifest.yaml", manifest.replace("who: drivers", "who: driver"));
    assertThatThrownBy(() -> drafting.draft(temp + "/rel/manifest.yaml", temp))
        .hasMessageContainingAll("line 7", "no table 'driver'");
  }
}

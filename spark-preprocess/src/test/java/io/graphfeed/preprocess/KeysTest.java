package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.GraphFeedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keys as job files state them, and what bad ones are told. */
class KeysTest {
  private static final String RACES = "{type: race, path: races.csv, id: race, time: [date, time]}";

  @TempDir Path temp;
  private int runs;

  @BeforeEach
  void writeTables() throws IOException {
    write("races.csv", "race,date,time\n1,2009-03-29,06:00:00\n2,2009-12-31,\n3,2010-01-01,0:01\n");
    // pandas writes the integers of a column with a gap as floats.
    write("laps.csv", "race,ms,flag\n1.0,5,a\n1.0,5,a\n,6,b\n2.0,7.5,\n3.0,8,c\n");
    write("grid.csv", "id,race\n10,1\n11,2\n12,3\n");
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(temp.resolve(name), text);
  }

  private Preprocess job(String top, String... nodes) {
    String text = top + "\nnodes: [" + String.join(", ", nodes) + "]";
    return JobFile.parse(Fixtures.spark(), text, temp.toString());
  }

  private Readback build(String top, String... nodes) {
    return new Readback(job(top, nodes).writeTo(temp.resolve("out" + runs++)));
  }

  private void assertRefused(String child, String... parts) {
    assertThatThrownBy(() -> build("", RACES, "{type: child, " + child + "}"))
        .isInstanceOf(GraphFeedException.class)
        .hasMessageContainingAll(parts);
  }

  @Test
  void theCutComparesTimesBeforeTheyAreRoundedAndAfterTheirOffset() {
    Readback graph =
        build(
            "cut_at: 2010-01-01\ntime_unit: days",
            RACES,
            "{type: grid, path: grid.csv, references: {race: race}, time_from: race, time_offset: -1d}",
            "{type: lap, path: laps.csv, references: {race: race}}",
            "{type: podium, path: grid.csv, id: [], references: {race: race}, time_from: race, time_offset: 52w, features: auto}");
    assertThat(graph.ids("race")).containsExactly("1", "2");
    assertThat(graph.feature("grid", "timestamp")).containsExactly("14331", "14608", "14609");
    assertThat(graph.edges("grid:f2p_race:race")).containsExactly("10>1", "11>2");
    assertThat(graph.data.nodeTypes()).containsEntry("lap", 5L).containsEntry("podium", 0L);
    assertThat(graph.edges("race:rev_f2p_race:lap"))
        .map(edge -> edge.substring(0, 1))
        .containsExactlyInAnyOrder("1", "1", "2");
    assertThat(graph.data.manifest().rejectedRows()).isZero();
    assertThat(graph.data.manifest().job().toString())
        .contains("cut_at=2010-01-01", "references={race=race}", "time_from=race");
  }

  @Test
  void theEndsOfEdgesMayHaveSeveralColumns() throws IOException {
    write("pay.csv", "from_bank,from_acct,to_bank,to_acct,\"a,b\"\n1,A,2,A,x\n2,A,1,B,y\n");
    Readback graph =
        build(
            """
            edges:
              - {type: 'a:pays:a', path: pay.csv, src: [from_bank, from_acct], dst: 'to_bank,to_acct'}
              - {type: 'a:has:b', path: pay.csv, src: [from_bank, from_acct], dst: 'a,b'}
            """);
    assertThat(graph.edges("a:pays:a")).containsExactly("2,A>1,B", "1,A>2,A");
    assertThat(graph.ids("b")).containsExactly("x", "y");
  }

  @Test
  void aDanglingReferenceFollowsMissingNodes() throws IOException {
    write("far.csv", "id,race\n1,1\n2,9\n3,8\n4,\n");
    String far = "path: far.csv, references: {race: race}";
    assertRefused(far, "far.csv, column 'race'", "2 edges", "races.csv", "'8', '9'");
    assertRefused(
        far + ", time_from: race", "far.csv, column 'race'", "3 rows have no time", "'8', '9'");
    assertThat(
            build(
                    "defaults: {missing_nodes: add}",
                    "{type: race, path: races.csv}",
                    "{type: far, " + far + "}")
                .ids("race"))
        .containsExactly("1", "2", "3", "8", "9");
    Readback rejecting =
        build("bad_rows: reject", RACES, "{type: far, time_from: race, " + far + "}");
    assertThat(rejecting.ids("far")).containsExactly("1");
    assertThat(Files.readAllLines(rejecting.data.rejectsFile().orElseThrow())).hasSize(3);
  }

  @Test
  void keysThatCannotMatchAreRefusedEvenIfDanglingOnesMayBeDropped() throws IOException {
    write("bad.csv", "id,name,padded,short\n1,R1,01,7\n2,R2,2,120\n");
    write("codes.csv", "code,size\n007,1\n120,2\n");
    String bad = "path: bad.csv, missing_nodes: drop, references: ";
    assertRefused(
        bad + "{name: race}",
        "bad.csv, column 'name'",
        "text, such as 'R1'",
        "'race'",
        "integers, such as '1'");
    assertRefused(bad + "{padded: race}", "column 'padded'", "'01'");
    assertRefused(
        bad + "{short: code}}, {type: code, path: codes.csv, id: code",
        "column 'short'",
        "'7'",
        "'007'");
    assertRefused(bad + "{'name,short': race}", "bad.csv", "[name, short]", "races.csv is [race]");
  }

  @Test
  void aKeyThatIsNotUniqueIsNamed() throws IOException {
    assertRefused(
        "path: laps.csv, id: [ms, flag], references: {race: race}",
        "laps.csv",
        "[ms, flag]",
        "'5,a'",
        "twice");
    // One of the two rows is after the cut, and in another file.
    write("twice-1.csv", "key,race\n7,1\n");
    write("twice-2.csv", "key,race\n7,3\n");
    assertThatThrownBy(
            () ->
                build(
                    "cut_at: 2010-01-01",
                    RACES,
                    "{type: t, path: twice-*.csv, id: key, references: {race: race}, time_from: race}"))
        .hasMessageContainingAll("twice-1.csv, column 'key'", "twice-2.csv", "'7'");
  }

  @Test
  void keysAndTimesThatCannotWorkAreRefused() {
    assertRefused("path: grid.csv, references: {race: rase}", "line 2", "no type 'rase'", "race");
    assertRefused("path: grid.csv, references: {rase: race}", "no column 'rase'");
    assertRefused("path: laps.csv, references: {race: child}", "laps.csv has no key");
    assertRefused("path: grid.csv, references: {race: child}, time_from: race", "circle");
    assertRefused(
        "path: grid.csv, references: {race: race}, time_from: id", "references", "[race]");
    assertRefused(
        "path: grid.csv, references: {race: race}, time_from: race, time_offset: 3", "time_unit");
    assertThatThrownBy(
            () -> build("cut_at: 5", RACES, "{type: g, path: grid.csv, references: {race: race}}"))
        .hasMessageContainingAll("cut_at", "time_unit");
  }

  @Test
  void rowsWithNoKeyKeepTheirNodesInLaterRuns() throws IOException {
    String laps =
        "{type: lap, path: laps.csv, references: {race: race}, features: {auto: {exclude: flag}}%s}";
    Readback first = build("", RACES, laps.formatted(""));
    String out = temp.resolve("out0").toString();
    job("", RACES, laps.formatted(", tasks: {name: all, kind: seeds}")).addTo(out);
    assertThatThrownBy(
            () -> job("", RACES, laps.formatted(", label: flag, missing_nodes: drop")).addTo(out))
        .hasMessageContainingAll("laps.csv", "no key");
    Files.writeString(temp.resolve("laps.csv"), "1.0,5,a\n2.0,1,d\n", StandardOpenOption.APPEND);
    assertThat(build("reuse: out0", RACES, laps.formatted("")).ids("lap"))
        .hasSize(7)
        .startsWith(first.ids("lap").toArray(String[]::new));
  }
}

package io.graphfeed.cli.html;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.cli.html.LayeredLayout.Slot;
import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaAndTimelineTest {
  private static final String MARKUP = "<i>'%s";
  private static final String AS_TEXT = "&#60;i&#62;&#39;%s";

  private static Manifest.Array fill(DatasetWriter writer, ArrayTarget target, long... values) {
    try (PartWriter part = target.openAtRow(0)) {
      Arrays.stream(values).forEach(part::putIndex);
      writer.wrote(part.finish());
    }
    return target.entry();
  }

  private static Manifest.SeedSet set(DatasetWriter out, Split split, long[] days, long... labels) {
    int n = days.length;
    return new Manifest.SeedSet(
        split,
        MARKUP,
        fill(out, out.taskArray(split, "seeds", DType.INT32, n), new long[n]),
        fill(out, out.taskArray(split, "labels", DType.INT64, n), labels),
        fill(out, out.taskArray(split, "times", DType.INT64, n), days));
  }

  @Test
  void thePageShowsKeysAndLabelsOverTimeWithNamesAsText(@TempDir Path temp) throws IOException {
    try (DatasetWriter writer = DatasetWriter.begin(temp.resolve("d"), false)) {
      writer.nodeType(MARKUP, 3, List.of());
      writer.nodeType("line", 2, List.of());
      Stream.of(MARKUP + ":rev_f2p_a_b:line", "line:f2p_a_b:" + MARKUP, "line:" + MARKUP + ":line")
          .forEach(type -> writer.edgeType(type, 0));
      writer.wroteTopology(
          List.of(writer.topology(DType.INT32, false, false, false).write(0, 6, 0, List.of())));
      writer.times(TimeUnit.DAYS, null);
      Map<String, Object> state =
          Map.of(
              "kind",
              "auto",
              "columns",
              List.of(
                  Map.of("column", "n", "kind", "number", "size", 1, "marked", true, "note", "one"),
                  Map.of("column", MARKUP, "note", MARKUP)));
      fill(writer, writer.feature("node", "line", "x", state, DType.INT64, 2, 2), 1, 2, 3, 4);
      List<Manifest.SeedSet> sets =
          List.of(
              set(writer, Split.TRAIN, new long[] {0, 1, 1, 0, 2}, 1, 0, 0, 0, 1),
              set(writer, Split.TEST, new long[] {96, 95}, 1, 0));
      writer.task(new Manifest.Task("t", "node_classification", 2, List.of("no", MARKUP), sets));
      List<Object> nodes =
          List.of(
              Map.of("type", "line", "references", Map.of("a,b", MARKUP)),
              Map.of("type", MARKUP, "id", MARKUP));
      writer.commit("d", 0, Map.of("nodes", nodes));
    }
    try (GraphDataset data = GraphDataset.open(temp.resolve("d"))) {
      DatasetPage.write(data, temp.resolve("page.html"));
    }
    String page = Files.readString(temp.resolve("page.html"));
    assertThat(page.split("<path class=link", -1)).hasSize(3);
    assertThat(page)
        .contains(
            "<g class=ref><title>line: a,b → " + AS_TEXT, "<g class=edge><title>line: " + AS_TEXT)
        .contains("train from 1970-01-01: 4 seeds", "train from 1970-01-01: 0.25<")
        .contains("train from 1970-01-03: 1<", "test from 1970-04-05: 0.5<")
        .contains("Share of class " + AS_TEXT, "1 of 2 columns are encoded", "x[0:2]")
        .containsPattern("class=key[^>]*>" + AS_TEXT)
        .doesNotContain("<i>");
  }

  @Test
  void noBoxCoversAnotherOrAnArrow() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      LayeredLayout layout = new LayeredLayout();
      List<Slot> boxes = random.ints(1 + round % 12, 30, 90).mapToObj(layout::box).toList();
      List<List<Slot>> routes = new ArrayList<>();
      for (int arrow = 0; arrow < round % 25; arrow++) {
        int[] ends = random.ints(2, 0, boxes.size()).toArray();
        routes.add(layout.arrow(boxes.get(ends[0]), boxes.get(ends[1])));
      }
      layout.arrange();
      for (List<Slot> route : routes) {
        for (int i = 1; i < route.size() && route.get(0) != route.get(1); i++) {
          assertThat(Math.abs(route.get(i).column - route.get(i - 1).column)).isEqualTo(1);
        }
      }
      List<Slot> all =
          Stream.concat(boxes.stream(), routes.stream().flatMap(List::stream)).distinct().toList();
      for (Slot a : all) {
        assertThat(a.top).isBetween(0, layout.height - a.height);
        assertThat(all)
            .noneMatch(
                b -> a != b && a.column == b.column && a.top <= b.top && b.top <= a.top + a.height);
      }
    }
  }
}

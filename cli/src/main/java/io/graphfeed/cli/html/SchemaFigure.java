package io.graphfeed.cli.html;

import static java.util.Objects.requireNonNull;

import io.graphfeed.cli.html.LayeredLayout.Slot;
import io.graphfeed.cli.html.SchemaTables.Link;
import io.graphfeed.dataset.GraphDataset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Draws each node type as a box with its key, time and links, and each link as an arrow. */
final class SchemaFigure {
  private static final int MAX_TYPES = 40;
  private static final int MAX_LINKS = 120;
  private static final int WIDTH = 168;
  private static final int HEAD = 36;
  private static final int LINE = 16;
  private static final int MARGIN = 24;
  private static final int PAGE = 1060;

  private record Line(String role, String text) {}

  /** {@code lines} end with those of its {@code links}. */
  private record Box(Slot slot, List<Link> links, List<Line> lines) {}

  private final GraphDataset data;
  private final LayeredLayout layout = new LayeredLayout();
  private final Map<String, Box> boxes = new LinkedHashMap<>();
  private final Map<Link, List<Slot>> routes = new LinkedHashMap<>();
  private final int step;

  private SchemaFigure(GraphDataset data, SchemaTables tables) {
    this.data = data;
    List<String> types =
        data.nodeTypes().entrySet().stream()
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .limit(MAX_TYPES)
            .map(Map.Entry::getKey)
            .toList();
    List<Link> links =
        tables.links.stream()
            .filter(link -> types.contains(link.from()) && types.contains(link.to()))
            .sorted(Comparator.comparing(Link::isKey).thenComparingLong(Link::edges).reversed())
            .limit(MAX_LINKS)
            .toList();
    for (String type : types) {
      List<Link> own = links.stream().filter(link -> link.from().equals(type)).toList();
      List<Line> lines = new ArrayList<>();
      lines.add(new Line("key", tables.keyOf(type)));
      lines.add(new Line("time", tables.timeOf(type)));
      lines.removeIf(line -> line.text.isEmpty());
      own.forEach(link -> lines.add(new Line(link.isKey() ? "ref" : "edge", link.name())));
      boxes.put(type, new Box(layout.box(HEAD + LINE * lines.size() + 4), own, lines));
    }
    links.forEach(link -> routes.put(link, layout.arrow(slot(link.from()), slot(link.to()))));
    layout.arrange();
    int room = (PAGE - 2 * MARGIN - WIDTH) / Math.max(1, layout.columns - 1);
    step = Math.max(WIDTH + 44, Math.min(WIDTH + 160, room));
  }

  static Html of(GraphDataset data, SchemaTables tables) {
    SchemaFigure figure = new SchemaFigure(data, tables);
    boolean whole =
        figure.boxes.size() == data.nodeTypes().size()
            && figure.routes.size() == tables.links.size();
    return Html.of(
        "%s%s",
        figure.draw(),
        Html.note(
            "A solid arrow is a foreign key, which is an edge type each way. A dashed one is any other edge type.",
            whole ? "" : " Only the largest types are drawn."));
  }

  private Slot slot(String type) {
    return requireNonNull(boxes.get(type)).slot;
  }

  private int left(Slot slot) {
    return MARGIN + slot.column * step;
  }

  private Html draw() {
    List<Html> marks = new ArrayList<>();
    routes.forEach((link, route) -> marks.add(arrow(link, route)));
    boxes.forEach((type, box) -> marks.add(box(type, box)));
    int width = 2 * MARGIN + WIDTH + step * (layout.columns - 1);
    // A wide one shrinks by up to a third, and then scrolls.
    return Html.of(
        "<div class=scroll><svg class=schema viewBox='0 0 %s %s' style='max-width:%spx;min-width:%spx'"
            + " role=img aria-label='The schema'>%s</svg></div>\n",
        Html.at(width), Html.at(layout.height), Html.at(width), Html.at(width * 2 / 3), marks);
  }

  private Html box(String type, Box box) {
    List<Html> lines = new ArrayList<>();
    for (Line line : box.lines) {
      Html y = Html.at(HEAD + LINE * lines.size() + 12);
      lines.add(
          Html.of(
              "<text class=role x=7 y=%s>%s</text><text class=%s x=36 y=%s>%s</text>",
              y, line.role, line.role, y, fitted(line.text, 20)));
    }
    return Html.of(
        "<g transform='translate(%s %s)'><rect class=box width=%s height=%s rx=5 />"
            + "<text class=name x=7 y=16>%s</text><text class=role x=7 y=29>%s rows</text>%s</g>\n",
        Html.at(left(box.slot)),
        Html.at(box.slot.top),
        WIDTH,
        Html.at(box.slot.height),
        fitted(type, 21),
        requireNonNull(data.nodeTypes().get(type)),
        lines);
  }

  /** The whole of a name that is cut short shows under the pointer. */
  private static Html fitted(String name, int most) {
    return name.codePointCount(0, name.length()) <= most
        ? Html.of("%s", name)
        : Html.of(
            "%s…<title>%s</title>", name.substring(0, name.offsetByCodePoints(0, most - 1)), name);
  }

  private Html arrow(Link link, List<Slot> route) {
    Box from = requireNonNull(boxes.get(link.from()));
    Slot to = slot(link.to());
    int line = from.lines.size() - from.links.size() + from.links.indexOf(link);
    // 1 for an arrow to the right, and -1 for one to the left or to its own box.
    int way = to.column > from.slot.column ? 1 : -1;
    boolean loop = to == from.slot;
    int x = left(from.slot) + (way > 0 || loop ? WIDTH : 0);
    int y = from.slot.top + HEAD + LINE * line + LINE / 2;
    StringBuilder path = new StringBuilder("M" + x + " " + y);
    for (Slot next : route.subList(1, route.size())) {
      int nextX = left(next) + (way > 0 ? 0 : WIDTH);
      int nextY = next.top + (next.height == 0 ? 0 : 12);
      int bend = loop ? x + MARGIN : (x + nextX) / 2;
      path.append("C" + bend + " " + y + " " + bend + " " + nextY + " " + nextX + " " + nextY);
      x = nextX + (next.height == 0 ? way * WIDTH : 0);
      y = nextY;
      path.append("H" + x);
    }
    return Html.of(
        "<g class=%s><title>%s: %s → %s, %s edges</title><path class=link d='%s'/>"
            + "<path class=tip d='M%s %sl%s -4v8z'/></g>\n",
        link.isKey() ? "ref" : "edge",
        link.from(),
        link.name(),
        link.to(),
        link.edges(),
        new Html(path.toString()),
        Html.at(x),
        Html.at(y),
        -7 * way);
  }
}

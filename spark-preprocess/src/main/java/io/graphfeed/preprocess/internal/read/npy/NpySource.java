package io.graphfeed.preprocess.internal.read.npy;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableScan;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.VectorParser;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** One {@code .npy} array as a table or an edge list, or several as the columns of one table. */
public final class NpySource implements TableSource {
  private static final String ROW = "row";
  private static final String VALUES = "values";

  /**
   * {@code count} elements of each of an array's rows, or the row's number if {@code array} is -1.
   */
  record Column(String name, int array, int first, int count) implements Serializable {
    boolean isRowNumber() {
      return array < 0;
    }
  }

  private final Configuration conf;
  private final String name;
  private final List<NpyInput> inputs;

  public NpySource(Configuration conf, String name, List<InputFiles.File> files) {
    this.conf = conf;
    this.name = name;
    this.inputs = files.stream().map(file -> NpyInput.open(conf, file)).toList();
    NpyInput first = inputs.get(0);
    for (NpyInput input : inputs) {
      input.require(
          input.rows() == first.rows(),
          "%d rows like %s, since each file is a column of one table"
              .formatted(first.rows(), first.file().name()));
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Selected select(List<Field> given) {
    List<Field> fields = given.stream().map(Field::withoutHeader).toList();
    boolean across = inputs.size() == 1 && isEdgeListInRows(inputs.get(0), fields);
    List<NpyInput> table = across ? List.of(inputs.get(0).transposed()) : inputs;
    List<NpyInput> used = new ArrayList<>();
    Column[][] columns =
        fields.stream().map(field -> resolve(field, table, used)).toArray(Column[][]::new);
    return new Selected() {
      @Override
      public <R> List<R> scan(JobContext run, Scanner<R> scanner) {
        if (across) {
          run.note(name + ": the first row has the sources and the second the destinations");
        }
        return scanAll(run, table.get(0).rows(), used, columns, scanner);
      }
    };
  }

  // Two rows of features have the same shape, but no ids in both of the first two columns.
  private static boolean isEdgeListInRows(NpyInput input, List<Field> fields) {
    long[] shape = input.header().shape();
    if (shape.length != 2 || !fields.containsAll(List.of(Field.id("0"), Field.id("1")))) {
      return false;
    }
    input.require(
        shape[0] <= 2 || shape[1] <= 4 * shape[0],
        "a row for each edge, or else exactly two rows; transpose it");
    return shape[0] == 2;
  }

  private Column[] resolve(Field field, List<NpyInput> table, List<NpyInput> used) {
    List<String> names = new ArrayList<>(table.stream().map(NpySource::stem).toList());
    if (table.size() == 1 && !names.contains(VALUES)) {
      names.add(VALUES);
    }
    if (!names.contains(ROW)) {
      names.add(ROW);
    }
    List<Column> columns = new ArrayList<>();
    for (String column : field.columns()) {
      Field alone = new Field(field.role(), List.of(column));
      if (table.size() == 1 && alone.names().isEmpty()) {
        int array = use(table.get(0), used);
        for (int at : alone.resolve(name, (int) table.get(0).width(), List.of())) {
          columns.add(new Column(Integer.toString(at), array, at, 1));
        }
        continue;
      }
      // A position would follow the alphabet, which puts dst before src.
      if (alone.names().isEmpty() && !names.contains(column)) {
        throw new BadInputException(name, "its columns have no order; name one of " + names);
      }
      int index = alone.resolve(name, 0, names)[0];
      if (index >= table.size() && names.get(index).equals(ROW)) {
        columns.add(new Column(ROW, -1, 0, 1));
        continue;
      }
      NpyInput input = table.get(index < table.size() ? index : 0);
      boolean many = field.role() == Field.Role.NUMBERS || field.role() == Field.Role.TEXTS;
      input.require(many || input.width() == 1, "one value in a row, for an id, label or time");
      columns.add(new Column(column, use(input, used), 0, (int) input.width()));
    }
    return columns.toArray(Column[]::new);
  }

  private static int use(NpyInput input, List<NpyInput> used) {
    input.require(
        input.width() >= 1 && input.width() <= VectorParser.MAX_VALUES,
        "1 to 1,048,576 values in a row");
    if (!used.contains(input)) {
      used.add(input);
    }
    return used.indexOf(input);
  }

  private static String stem(NpyInput input) {
    return new Path(input.file().path()).getName().replaceFirst("\\.npy$", "");
  }

  private <R> List<R> scanAll(
      JobContext run, long rows, List<NpyInput> used, Column[][] columns, Scanner<R> scanner) {
    // With empty rows, a tiny file could claim any number of them.
    inputs.get(0).require(rows <= inputs.get(0).file().bytes(), "at least one value in a row");
    int step = run.workspace().rowsOf(used.stream().mapToLong(a -> a.header().rowBytes()).sum());
    List<List<Long>> starts =
        LongStream.iterate(0, first -> first == 0 || first < rows, first -> first + step)
            .mapToObj(List::of)
            .toList();
    String table = name;
    TableScan.PartOpener<Long> opener =
        (shared, first) ->
            new NpyRows(shared, table, used, columns, first, (int) Math.min(step, rows - first));
    return TableScan.ofParts(run, conf, starts, opener, scanner).results();
  }
}

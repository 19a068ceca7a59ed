package io.graphfeed.preprocess.internal.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.ids.Id;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table whose one column, {@code id}, counts from {@code firstId}. */
public record RangeSource(String name, long firstId, long count) implements TableSource {
  private static final String COLUMN = "id";

  @Override
  public Selected select(List<Field> fields) {
    fields.forEach(field -> field.resolve(name, 1, List.of(COLUMN)));
    return new Selected() {
      @Override
      public <R> List<R> scan(JobContext run, Scanner<R> scanner) {
        return scanAll(run, scanner);
      }
    };
  }

  private <R> List<R> scanAll(JobContext run, Scanner<R> scanner) {
    String table = name;
    long step = run.workspace().taskIds();
    List<long[]> parts = new ArrayList<>();
    for (long done = 0; done < count || parts.isEmpty(); done += step) {
      parts.add(new long[] {firstId + done, firstId + Math.min(count, done + step)});
    }
    return TableScan.of(run, run.taskPer(parts), part -> new Counter(table, part.next()), scanner)
        .results();
  }

  private static final class Counter extends RowCursor {
    private final String table;
    private final long end;
    private long id;

    Counter(String table, long[] bounds) {
      this.table = table;
      this.id = bounds[0] - 1;
      this.end = bounds[1];
    }

    @Override
    public boolean next() {
      return ++id < end;
    }

    @Override
    public boolean id(int field, Id out) {
      out.setNumber(id);
      return true;
    }

    @Override
    public void numbers(int field, NumberSink out) {
      check(out.acceptInteger(id));
    }

    @Override
    public void texts(int field, TextSink out) {
      byte[] text = rowText().getBytes(US_ASCII);
      check(out.accept(text, 0, text.length));
    }

    private void check(@Nullable String problem) {
      if (problem != null) {
        throw valueFault(COLUMN, rowText(), problem);
      }
    }

    @Override
    public boolean time(int field, Moment out) {
      out.set(id, false);
      return true;
    }

    @Override
    public String file() {
      return table;
    }

    @Override
    public BadInputException error(int field, String problem) {
      return fault(COLUMN, rowText(), problem);
    }

    @Override
    protected String where() {
      return table;
    }

    @Override
    protected String rowText() {
      return Long.toString(id);
    }
  }
}

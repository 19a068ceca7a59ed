package io.graphfeed.preprocess.internal.rejects;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** Some rejected rows, in the run's scratch folder. */
public final class RejectBatch implements Serializable {
  private static final long serialVersionUID = 1;
  private static final JsonFactory JSON = new JsonFactory();

  private final SpillFile<Reject[]> stored;
  private final int rows;
  private final long linesAbove;

  RejectBatch(SpillFile<Reject[]> stored, int rows, long linesAbove) {
    this.stored = stored;
    this.rows = rows;
    this.linesAbove = linesAbove;
  }

  /** The same rows, read by a task whose input starts below this many lines of its file. */
  public RejectBatch below(long lines) {
    return new RejectBatch(stored, rows, lines);
  }

  int rows() {
    return rows;
  }

  List<Reject> load() {
    return List.of(stored.load());
  }

  /** The rows at these places. */
  RejectBatch select(List<Integer> places, Workspace workspace) {
    Reject[] all = stored.load();
    Reject[] chosen = places.stream().sorted().map(place -> all[place]).toArray(Reject[]::new);
    return new RejectBatch(workspace.store(chosen), chosen.length, linesAbove);
  }

  /** The batch's lines of {@code rejects.jsonl}. */
  byte[] toJson() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(bytes).setRootValueSeparator(null)) {
      for (Reject reject : stored.load()) {
        json.writeStartObject();
        json.writeStringField("file", reject.file());
        json.writeObjectField("line", reject.line() == 0 ? null : linesAbove + reject.line());
        json.writeStringField("column", reject.column());
        json.writeStringField("value", reject.value());
        json.writeStringField("reason", reject.reason());
        json.writeStringField("row", reject.row());
        json.writeEndObject();
        json.writeRaw('\n');
      }
    }
    return bytes.toByteArray();
  }
}

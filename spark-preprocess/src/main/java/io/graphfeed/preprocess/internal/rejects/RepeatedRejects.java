package io.graphfeed.preprocess.internal.rejects;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.graphfeed.preprocess.internal.blocks.BlockShuffle;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.file.StrictSparkReader;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** Finds the rejected rows that an earlier run has recorded: the same text, from the same file. */
final class RepeatedRejects {
  private static final ObjectMapper JSON = new ObjectMapper();

  private RepeatedRejects() {}

  /** The batches, less the rows that a {@code rejects.jsonl} at this URI has. */
  static List<RejectBatch> without(JobContext run, List<RejectBatch> batches, String uri) {
    List<RejectBatch> all = List.copyOf(batches);
    Workspace workspace = run.workspace();
    JavaPairRDD<String, Boolean> recorded =
        StrictSparkReader.load(run.spark(), reader -> reader.text(InputFiles.escapeGlob(uri)))
            .javaRDD()
            .map(line -> JSON.readTree(line.getString(0)))
            .mapToPair(
                row ->
                    new Tuple2<>(key(row.path("file").asText(), row.path("row").asText()), true));
    JavaRDD<Tuple2<Integer, Integer>> fresh =
        run.sharedTasks(IntStream.range(0, all.size()).boxed().toList())
            .flatMapToPair(batch -> places(batch, all.get(batch).load()))
            .subtractByKey(recorded, all.size())
            .values();
    return JavaSerialized.collect(
        BlockShuffle.<Integer, RejectBatch>deliver(
                fresh, all.size(), (batch, places) -> all.get(batch).select(places, workspace))
            .filter(batch -> batch.rows() > 0));
  }

  private static Iterator<Tuple2<String, Tuple2<Integer, Integer>>> places(
      int batch, List<Reject> rows) {
    return IntStream.range(0, rows.size())
        .mapToObj(
            i -> new Tuple2<>(key(rows.get(i).file(), rows.get(i).row()), new Tuple2<>(batch, i)))
        .iterator();
  }

  private static String key(String file, String row) {
    return file + "\n" + row;
  }
}

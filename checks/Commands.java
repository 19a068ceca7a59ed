import io.graphfeed.cli.Main;
import io.graphfeed.cli.spark.SparkSessions;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/**
 * Runs a command per line of input, with tabs between its words, and prints a line of JSON for
 * each. One that fails ends the process. The command {@code sql} takes a query.
 */
public final class Commands {
  public static void main(String[] arguments) {
    PrintStream err = System.err;
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .map(line -> line.split("\t"))
        .forEach(
            words -> {
              if (words[0].equals("sql")) {
                query(words[1], words[2]);
              } else {
                Main.main(words);
                System.setErr(err);
              }
            });
  }

  private static void query(String view, String query) {
    SparkConf conf = new SparkConf().setMaster("local[2]").setAppName("query");
    conf.set("spark.ui.enabled", "false").set("spark.driver.host", "127.0.0.1");
    SparkSession spark = SparkSessions.startEmbedded(conf);
    try {
      spark.sql(view);
      System.out.println(spark.sql(query).toJSON().collectAsList());
    } finally {
      spark.stop();
    }
  }
}

package io.graphfeed.dataset.internal.util;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphFeedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  /** The secret is between angle brackets. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ftp://ann:<hunter2>@host/edges.csv: there is no such file",
        "sftp://ann@corp.example:<p@ss:w0rd>@host:22/a: Auth fail for ann@host",
        "s3a://AKIA:<wJalr/K7MDENG+bPx>@bucket/a",
        "ftp://ann:<123456>@host/a",
        "ftp://ann:<two words>@host/a",
        "/jobs/jdbc:mysql:/ann:<hunter2>@host/db",
        "jdbc:postgresql://host:5432/db?user=a@b&password=<hun/ter:2>&ssl=true",
        "jdbc:postgresql://host/db?password=<hunter2>: there is no such file",
        "jdbc:sqlserver://host;user=ann;Password=<{a;b}>;encrypt=true",
        "jdbc:oracle:thin:scott/<tiger>@host:1521:db",
        "'host=db password=<'a b'> user=ann'",
        "https://host/a?sv=1&sig=<abc%2B>&X-Amz-Signature=<abc>&X-Amz-Security-Token=<abc>",
        "Unknown option: 'spark.hadoop.fs.s3a.secret.key=<abc>'",
        "--conf=fs.azure.account.key.me.dfs.core.windows.net=<abc==>",
        "hdfs://name-node:8020/users/ann@corp/a",
        "hdfs://[::1]:8020/a@b",
        "abfs://container@account.dfs.core.windows.net: denied to ann@corp",
        "s3a://bucket/token=ETH/part-0.csv",
        "user:follows:user, a@b.example, key=7, design=flat"
      })
  void onlyTheSecretIsHidden(String marked) {
    String expected = marked.replaceAll("<[^>]*>", "***");
    assertThat(Secrets.hide(marked.replaceAll("[<>]", ""))).isEqualTo(expected);
    assertThat(Secrets.hide(expected)).isEqualTo(expected);
  }

  @Test
  void aStackTraceShowsNoneAndKeepsTheCausesThatHaveNone() {
    IOException root = new IOException("refused");
    String uri = "ftp://ann:hunter2@host/a";
    GraphFeedException failure = new GraphFeedException(uri, new IOException(uri, root));
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).contains("IOException: ftp://ann:***@").doesNotContain("hunter2");
    assertThat(failure).rootCause().isSameAs(root);
  }

  @Test
  void aLineIsFilteredWholeThoughItArrivesInParts() {
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    PrintStream err = new PrintStream(new SecretFilter(new PrintStream(shown)), false, UTF_8);
    err.print("é ftp://ann:hun");
    err.println("ter2@host");
    assertThat(shown.toString(UTF_8)).isEqualTo("é ftp://ann:***@host\n");
  }
}

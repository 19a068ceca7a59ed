package io.graphfeed.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.graphfeed.loader.internal.options.Failure;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The process that the Python package starts. It ends as soon as its client does. */
public final class Server {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  private final Session session = new Session();
  private final OutputStream replies;

  private Server(OutputStream replies) {
    this.replies = replies;
  }

  /** Takes the paths of the pipes for requests and replies. The JVM itself can print to stdout. */
  public static void main(String[] pipes) {
    // Another thread answers, so that this one sees the client's end even during a long request.
    ExecutorService answering = Executors.newSingleThreadExecutor();
    try (BufferedReader requests = new BufferedReader(new FileReader(pipes[0], UTF_8));
        OutputStream replies = new FileOutputStream(pipes[1])) {
      Server server = new Server(replies);
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        // Any other line was cut short when the client was interrupted.
        if (!line.endsWith("\t")) {
          continue;
        }
        Request request = JSON.readValue(line, Request.class);
        if (request.call() instanceof Request.Quit) {
          Runtime.getRuntime().halt(0);
        }
        answering.execute(() -> server.answer(request));
      }
      abandon();
    } catch (IOException | RuntimeException | Error e) {
      stop("cannot read Python's request: " + e);
    }
  }

  private void answer(Request request) {
    try {
      replies.write((request.number() + " " + replyTo(request) + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      abandon();
    } catch (RuntimeException | Error e) {
      stop("cannot answer Python: " + e);
    }
  }

  private String replyTo(Request request) throws IOException {
    try {
      return JSON.writeValueAsString(session.answer(request));
    } catch (RuntimeException | Error failure) {
      if (Failure.isLogged()) {
        failure.printStackTrace();
      }
      return JSON.writeValueAsString(Failure.of(failure));
    }
  }

  private static void abandon() {
    stop("the Python process ended without closing its loaders, so their JVM stops too");
  }

  // Nothing needs closing: all that this process holds goes with it.
  private static synchronized void stop(String reason) {
    System.err.println("graphfeed: " + reason);
    Runtime.getRuntime().halt(1);
  }
}

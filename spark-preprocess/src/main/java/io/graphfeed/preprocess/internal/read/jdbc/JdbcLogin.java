package io.graphfeed.preprocess.internal.read.jdbc;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.util.Secrets;
import io.graphfeed.preprocess.BadInputException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** How to reach a database. Tasks get the password with it, but no message may show it. */
public record JdbcLogin(String url, @Nullable String user, @Nullable String password)
    implements Serializable {
  /** Reads the password, if any, from this process's environment or from a local file. */
  public static JdbcLogin of(
      String url, @Nullable String user, @Nullable String variable, @Nullable String file) {
    require(
        url.startsWith("jdbc:"),
        "a database's URL starts with jdbc:, as in jdbc:postgresql://host/shop");
    require(
        variable == null || file == null, "a password comes from a variable or a file, not both");
    String password = variable == null ? null : System.getenv(variable);
    // Not by name, in case the password itself was put in the name's place.
    require(
        variable == null || password != null,
        "the environment has no variable of the name given for the password");
    try {
      return new JdbcLogin(
          url,
          user,
          file == null ? password : Files.readString(Path.of(file)).replaceFirst("\\R\\z", ""));
    } catch (IOException e) {
      throw new InvalidOptionException(
          "cannot read the password's file: " + e.getClass().getSimpleName());
    }
  }

  public Connection connect() throws SQLException {
    Properties properties = new Properties();
    Optional.ofNullable(user).ifPresent(name -> properties.put("user", name));
    Optional.ofNullable(password).ifPresent(secret -> properties.put("password", secret));
    // DriverManager does not see the jars that Spark adds to a running JVM.
    for (Driver driver : ServiceLoader.load(Driver.class)) {
      if (driver.acceptsURL(url)) {
        return driver.connect(url, properties);
      }
    }
    throw new BadInputException(
        toString(), "no JDBC driver takes this URL; give the driver's jar with --jars");
  }

  /** Has no cause, since a driver's own message may repeat the login. */
  public BadInputException failure(String what, SQLException cause) {
    String reason = String.valueOf(cause.getMessage()).strip().lines().findFirst().orElse("");
    reason = reason.replace(url, toString());
    return new BadInputException(
        what + " at " + this,
        Secrets.hide(
            password == null || password.isEmpty() ? reason : reason.replace(password, "***")));
  }

  /** The URL without its settings and credentials. */
  @Override
  public String toString() {
    return Secrets.hide(url).split("[?;]", 2)[0];
  }
}

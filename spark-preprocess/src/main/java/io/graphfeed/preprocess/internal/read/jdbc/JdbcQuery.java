package io.graphfeed.preprocess.internal.read.jdbc;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.Rows;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A table or a query in a database.
 *
 * @param from what follows FROM in the database's SQL
 * @param name what messages call it
 */
public record JdbcQuery(JdbcLogin login, String from, String name) implements Serializable {
  private static final String PART =
      "(?:[\\p{L}_][\\p{L}\\p{N}_$#]*+|(?:\"[^\"]++\")++|(?:`[^`\"';\\\\]++`)++|\\[[^\\]\"';\\\\]++])";
  private static final Pattern TABLE = Pattern.compile(PART + "(?:\\." + PART + ")*");

  public static JdbcQuery ofTable(JdbcLogin login, String table) {
    require(
        TABLE.matcher(table).matches(),
        "a table's name is spelt as in the database's SQL, such as shop.\"Order Lines\", which %s is not; give a query as sql",
        Rows.quote(table));
    return new JdbcQuery(login, table, "the table " + table);
  }

  /** Only a query fits in brackets. */
  public static JdbcQuery ofQuery(JdbcLogin login, String sql) {
    return new JdbcQuery(
        login,
        "(" + sql.strip().replaceFirst(";$", "") + "\n) given",
        "the query " + Rows.quote(sql.strip()));
  }

  List<JdbcColumn> columns() {
    List<JdbcColumn> columns = new ArrayList<>();
    try (Connection connection = login.connect();
        Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery("SELECT * FROM " + from + " WHERE 1 = 0")) {
      for (int at = 1; at <= none.getMetaData().getColumnCount(); at++) {
        columns.add(JdbcColumn.of(none.getMetaData(), at));
      }
    } catch (SQLException e) {
      throw failure(e);
    }
    return columns;
  }

  String selecting(List<JdbcColumn> columns, Connection connection) throws SQLException {
    String quote = connection.getMetaData().getIdentifierQuoteString().strip();
    String names =
        columns.stream()
            .map(column -> quote + column.name().replace(quote, quote + quote) + quote)
            .collect(Collectors.joining(", "));
    return "SELECT " + (columns.isEmpty() ? "1" : names) + " FROM " + from;
  }

  BadInputException failure(SQLException cause) {
    return login.failure(name, cause);
  }
}

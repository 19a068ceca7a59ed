package io.graphfeed.preprocess.internal.draft;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the names of tables and columns suggest, whatever their case, separators and plurals. */
final class NameClues {
  private static final Pattern BREAK =
      Pattern.compile("[^\\p{L}\\p{N}]+|(?<=[\\p{Ll}\\p{N}])(?=\\p{Lu})");
  private static final List<String> ID = words("id key uuid guid code ref no number");
  private static final List<String> SURE_ID = ID.subList(0, 4);
  private static final List<String> COUNTER = words("line seq num nr index version lap");
  private static final List<String> TABLE_PREFIX = words("dim fact tbl stg raw");
  private static final List<String> SAME_TABLE = words("parent manager supervisor");
  private static final List<String> TIME = words("time timestamp ts at date datetime epoch");
  private static final List<String> START = words("created create creation start placed");
  private static final List<String> NOT_START =
      words(
          "update updated modified changed last birth birthday birthdate dob born end ended to"
              + " until expiry expires expiration due return returned closed deleted shipped"
              + " delivered cancelled canceled loaded");
  private static final List<String> CUSTOMER = words("customer user client account member");
  private static final List<List<String>> ENDS =
      Stream.of("from to", "src dst", "src dest", "source target", "source destination")
          .map(NameClues::words)
          .toList();

  private NameClues() {}

  private static List<String> words(String name) {
    return BREAK.splitAsStream(name).filter(w -> !w.isEmpty()).map(NameClues::stem).toList();
  }

  /** The same for city and cities, and for movie and movies. */
  private static String stem(String word) {
    return word.toLowerCase(Locale.ROOT)
        .replaceFirst("(?<=.[^su])s$", "")
        .replaceFirst("(?<=..)e$", "")
        .replaceFirst("y$", "i");
  }

  private static String joined(String name) {
    return String.join("", words(name));
  }

  /** The name from each of its words on. */
  private static Stream<String> endings(String name) {
    List<String> words = words(name);
    return IntStream.range(0, words.size())
        .mapToObj(from -> String.join("", words.subList(from, words.size())));
  }

  private static boolean endsIn(String name, List<String> choices) {
    return endings(name).anyMatch(choices::contains);
  }

  private static boolean has(String name, List<String> choices) {
    return !Collections.disjoint(words(name), choices);
  }

  private static List<String> spellingsOfKey(String table) {
    List<String> words = words(table);
    int from = words.size() > 1 && TABLE_PREFIX.contains(words.get(0)) ? 1 : 0;
    String thing = String.join("", words.subList(from, words.size()));
    return Stream.concat(
            Stream.of(thing, "id" + thing),
            Stream.of(thing, thing + "e").flatMap(start -> ID.stream().map(id -> start + id)))
        .toList();
  }

  static boolean isId(String column) {
    return endsIn(column, SURE_ID);
  }

  static boolean isKeyPart(String column) {
    return endsIn(column, ID) || endsIn(column, COUNTER);
  }

  /** As id and order_id are in orders. */
  static boolean isOwnKey(String column, String table) {
    String name = joined(column);
    List<String> spellings = spellingsOfKey(table);
    return SURE_ID.contains(name) || spellings.subList(1, spellings.size()).contains(name);
  }

  /** As user, userId and first_user_id name users. */
  static boolean namesTable(String column, String table) {
    return endsIn(column, spellingsOfKey(table));
  }

  /** As sku and main_sku name sku, and o_custkey names c_custkey. Nothing names a bare id. */
  static boolean namesKey(String column, String key) {
    String name = joined(key.replaceFirst("^\\p{L}_", ""));
    return !ID.contains(name) && endsIn(column, List.of(name));
  }

  static boolean namesOwnTable(String column) {
    return isId(column) && has(column, SAME_TABLE);
  }

  static boolean isTime(String column) {
    return has(column, TIME);
  }

  static boolean isStart(String column) {
    return has(column, START);
  }

  /** Whether it tells of something other than when the row came to be. */
  static boolean isOtherTime(String column) {
    return has(column, NOT_START);
  }

  /** As time is for date, and order_time for order_date. */
  static boolean isClockOf(String column, String date) {
    return joined(column).equals(joined(date).replace(stem("date"), stem("time")));
  }

  static boolean isCustomer(String table) {
    return endsIn(table, CUSTOMER);
  }

  /** The sets of columns that have the key's names behind one prefix, which may be empty. */
  static List<List<String>> spelling(List<String> key, List<String> columns) {
    String first = joined(key.get(0));
    return columns.stream()
        .map(NameClues::joined)
        .filter(name -> name.endsWith(first))
        .map(name -> name.substring(0, name.length() - first.length()))
        .distinct()
        .map(prefix -> key.stream().flatMap(part -> named(prefix + joined(part), columns)).toList())
        .filter(found -> found.size() == key.size())
        .toList();
  }

  private static Stream<String> named(String joined, List<String> columns) {
    return columns.stream().filter(column -> joined(column).equals(joined)).limit(1);
  }

  /** The columns of an edge's source and of its destination, such as from_x and to_x, or none. */
  static List<List<String>> ends(List<String> columns) {
    for (List<String> pair : ENDS) {
      List<String> sources = new ArrayList<>();
      List<String> destinations = new ArrayList<>();
      for (String column : columns) {
        if (words(column).indexOf(pair.get(0)) == 0) {
          named(pair.get(1) + joined(column).substring(pair.get(0).length()), columns)
              .forEach(
                  other -> {
                    sources.add(column);
                    destinations.add(other);
                  });
        }
      }
      if (!sources.isEmpty()) {
        return List.of(sources, destinations);
      }
    }
    return List.of();
  }

  /** A name for what one end's columns identify: bank_acct for from_bank and from_acct. */
  static String thingAt(List<String> end) {
    String name =
        end.stream()
            .flatMap(column -> BREAK.splitAsStream(column).filter(w -> !w.isEmpty()).skip(1))
            .filter(word -> !isId(word))
            .collect(Collectors.joining("_"));
    return name.isEmpty() ? "node" : name;
  }
}

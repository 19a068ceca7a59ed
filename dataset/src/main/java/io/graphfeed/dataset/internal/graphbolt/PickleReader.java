package io.graphfeed.dataset.internal.graphbolt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.DatasetException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads a protocol-2 pickle as inert data: a call is recorded, never made. Values can be cyclic or
 * deeply nested, so they compare by identity and nothing walks them whole.
 */
final class PickleReader {
  static final int MAX_BYTES = 16 << 20;

  private static final int MAX_OPERATIONS = 2_000_000;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_NAME_CHARS = 200;
  private static final Object NONE = new Object();

  /** A class or function, as {@code module.name}. */
  record Global(String name) {}

  /** A tuple or a list. */
  static final class Items {
    final List<Object> values = new ArrayList<>();
  }

  static final class Dict {
    final Map<String, Object> values = new LinkedHashMap<>();
  }

  /** What a call or a constructor would have made. */
  static final class Call {
    final String name;
    final List<Object> arguments;
    Object state = NONE;

    Call(Global callee, Items arguments) {
      this.name = callee.name;
      this.arguments = arguments.values;
    }
  }

  private final Path file;
  private final ByteBuffer in;
  private final Set<String> allowed;
  private final List<Object> stack = new ArrayList<>();
  private final Deque<Integer> marks = new ArrayDeque<>();
  private final Map<Integer, Object> memo = new HashMap<>();

  private PickleReader(Path file, byte[] bytes, Set<String> allowed) {
    this.file = file;
    this.in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    this.allowed = allowed;
  }

  /** A persistent id stands for itself. Any global but the {@code allowed} ones is refused. */
  static Object parse(Path file, byte[] bytes, Set<String> allowed) {
    PickleReader pickle = new PickleReader(file, bytes, allowed);
    try {
      for (int count = 0; count < MAX_OPERATIONS; count++) {
        int code = pickle.nextByte();
        if (code == '.') {
          return pickle.pop(Object.class);
        }
        pickle.apply(code);
      }
    } catch (BufferUnderflowException e) {
      throw pickle.refusal("is cut short");
    }
    throw pickle.refusal("has more than " + MAX_OPERATIONS + " operations");
  }

  // The comments give pickletools' names.
  private void apply(int code) {
    switch (code) {
      case 0x80 -> require(nextByte() == 2, "is not of protocol 2"); // PROTO
      case 'N' -> stack.add(NONE);
      case 0x88, 0x89 -> stack.add(code == 0x88); // NEWTRUE, NEWFALSE
      case 'K' -> stack.add((long) nextByte()); // BININT1
      case 'M' -> stack.add((long) in.getChar()); // BININT2
      case 'J' -> stack.add((long) in.getInt()); // BININT
      case 0x8a -> stack.add(signed(nextByte())); // LONG1
      case 'X' -> stack.add(text(in.getInt())); // BINUNICODE
      case 'c' -> stack.add(global(line() + "." + line())); // GLOBAL
      case '(' -> mark();
      case ')', ']' -> stack.add(new Items()); // EMPTY_TUPLE, EMPTY_LIST
      case '}' -> stack.add(new Dict()); // EMPTY_DICT
      case 't' -> stack.add(popItems(sinceMark())); // TUPLE
      case 0x85, 0x86, 0x87 -> stack.add(popItems(code - 0x84)); // TUPLE1 to TUPLE3
      case 'a' -> append(popItems(1)); // APPEND
      case 'e' -> append(popItems(sinceMark())); // APPENDS
      case 's' -> put(popItems(2).values); // SETITEM
      case 'u' -> put(popItems(sinceMark()).values); // SETITEMS
      case 'q' -> memo.put(nextByte(), top(Object.class)); // BINPUT
      case 'r' -> memo.put(in.getInt(), top(Object.class)); // LONG_BINPUT
      case 'h' -> recall(nextByte()); // BINGET
      case 'j' -> recall(in.getInt()); // LONG_BINGET
      case 'Q' -> top(Items.class); // BINPERSID
      case 'R', 0x81 -> { // REDUCE, NEWOBJ
        Items arguments = pop(Items.class);
        stack.add(new Call(pop(Global.class), arguments));
      }
      case 'b' -> { // BUILD
        Object state = pop(Object.class);
        top(Call.class).state = state;
      }
      default -> throw refusal("has the opcode 0x%02x, which no graph needs".formatted(code));
    }
  }

  private int nextByte() {
    return Byte.toUnsignedInt(in.get());
  }

  private long signed(int bytes) {
    require(bytes <= Long.BYTES, "has an integer of more than 64 bits");
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (long) (i == bytes - 1 ? in.get() : nextByte()) << (8 * i);
    }
    return value;
  }

  private String text(int bytes) {
    require(bytes >= 0 && bytes <= in.remaining(), "is cut short");
    in.position(in.position() + bytes);
    return new String(in.array(), in.position() - bytes, bytes, UTF_8);
  }

  private String line() {
    StringBuilder line = new StringBuilder();
    for (int next = nextByte(); next != '\n'; next = nextByte()) {
      require(next > ' ' && next < 127 && line.length() < MAX_NAME_CHARS, "is malformed");
      line.append((char) next);
    }
    return line.toString();
  }

  private Global global(String name) {
    require(allowed.contains(name), "names " + name + ", which is no part of a GraphBolt graph");
    return new Global(name);
  }

  private void mark() {
    require(marks.size() < MAX_DEPTH, "is nested too deeply");
    marks.push(stack.size());
  }

  private int sinceMark() {
    require(!marks.isEmpty(), "is malformed");
    return stack.size() - marks.pop();
  }

  private Items popItems(int count) {
    require(count >= 0 && count <= stack.size(), "is malformed");
    List<Object> last = stack.subList(stack.size() - count, stack.size());
    Items items = new Items();
    items.values.addAll(last);
    last.clear();
    return items;
  }

  private void append(Items added) {
    top(Items.class).values.addAll(added.values);
  }

  private void put(List<Object> pairs) {
    Dict dict = top(Dict.class);
    require(pairs.size() % 2 == 0, "is malformed");
    for (int i = 0; i < pairs.size(); i += 2) {
      require(pairs.get(i) instanceof String, "has a key that is not text");
      dict.values.put((String) pairs.get(i), pairs.get(i + 1));
    }
  }

  private void recall(int key) {
    require(memo.containsKey(key), "is malformed");
    stack.add(memo.get(key));
  }

  private <T> T top(Class<T> type) {
    require(!stack.isEmpty() && type.isInstance(stack.get(stack.size() - 1)), "is malformed");
    return type.cast(stack.get(stack.size() - 1));
  }

  private <T> T pop(Class<T> type) {
    T value = top(type);
    stack.remove(stack.size() - 1);
    return value;
  }

  private void require(boolean condition, String cause) {
    if (!condition) {
      throw refusal(cause);
    }
  }

  private DatasetException refusal(String cause) {
    return DatasetException.damaged(
        file, "its pickle %s (at byte %d)".formatted(cause, in.position()));
  }
}

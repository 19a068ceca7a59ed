package io.graphfeed.loader.internal.ids;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A struct in Thrift's compact protocol, as Parquet's footer and page headers are. */
record ThriftStruct(Map<Integer, Object> fields) {
  private static final int TRUE = 1;
  private static final int FALSE = 2;
  private static final int BYTE = 3;
  private static final int I16 = 4;
  private static final int I32 = 5;
  private static final int I64 = 6;
  private static final int DOUBLE = 7;
  private static final int BINARY = 8;
  private static final int LIST = 9;
  private static final int STRUCT = 12;
  private static final int LONG_LIST = 15;

  static ThriftStruct read(DataInputStream in) throws IOException {
    Map<Integer, Object> fields = new HashMap<>();
    for (int id = 0, head; (head = in.readUnsignedByte()) != 0; ) {
      int step = head >> 4;
      int type = head & 15;
      id = step == 0 ? (int) signed(in) : id + step;
      // A field's head holds a boolean, which in a list takes a byte.
      fields.put(id, type == TRUE || type == FALSE ? (Object) (type == TRUE) : value(type, in));
    }
    return new ThriftStruct(fields);
  }

  private static Object value(int type, DataInputStream in) throws IOException {
    return switch (type) {
      case TRUE, FALSE, BYTE -> (long) in.readByte();
      case I16, I32, I64 -> signed(in);
      case DOUBLE -> in.readNBytes(Double.BYTES);
      case BINARY -> in.readNBytes((int) unsigned(in));
      case LIST -> list(in);
      case STRUCT -> read(in);
      default -> throw new IOException("it has the unknown Thrift type " + type);
    };
  }

  private static List<Object> list(DataInputStream in) throws IOException {
    int head = in.readUnsignedByte();
    List<Object> elements = new ArrayList<>();
    for (long left = (head >> 4) == LONG_LIST ? unsigned(in) : head >> 4; left > 0; left--) {
      elements.add(value(head & 15, in));
    }
    return elements;
  }

  private static long unsigned(DataInputStream in) throws IOException {
    long value = 0;
    for (int shift = 0, part = 0x80; part >= 0x80; shift += 7) {
      part = in.readUnsignedByte();
      value |= (part & 0x7FL) << shift;
    }
    return value;
  }

  private static long signed(DataInputStream in) throws IOException {
    long zigzag = unsigned(in);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  /** An absent number is 0. */
  long number(int field) {
    return (Long) fields.getOrDefault(field, 0L);
  }

  byte @Nullable [] bytes(int field) {
    return (byte[]) fields.get(field);
  }

  /** An absent struct has no fields. */
  ThriftStruct struct(int field) {
    return (ThriftStruct) fields.getOrDefault(field, new ThriftStruct(Map.of()));
  }

  List<?> list(int field) {
    return (List<?>) fields.getOrDefault(field, List.of());
  }

  List<ThriftStruct> structs(int field) {
    return list(field).stream().map(ThriftStruct.class::cast).toList();
  }
}

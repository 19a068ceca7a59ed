package io.graphfeed.dataset.internal.graphbolt;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.TopologyArray;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the protocol-2 pickle of a GraphBolt {@code FusedCSCSamplingGraph}, as {@code torch.save}
 * does. Its tensors live beside it in the zip file, under their keys.
 */
final class GraphPickle {
  /** The value of the {@code version_number} tensor that GraphBolt checks on load. */
  static final long STATE_VERSION = 6199;

  private static final int PROTO = 0x80;
  private static final int NEWOBJ = 0x81;
  private static final int TUPLE1 = 0x85;
  private static final int TUPLE2 = 0x86;
  private static final int NEWFALSE = 0x89;
  private static final int LONG1 = 0x8a;
  private static final int MARK = '(';
  private static final int EMPTY_TUPLE = ')';
  private static final int STOP = '.';
  private static final int BINPERSID = 'Q';
  private static final int REDUCE = 'R';
  private static final int BINUNICODE = 'X';
  private static final int BUILD = 'b';
  private static final int GLOBAL = 'c';
  private static final int SETITEM = 's';
  private static final int TUPLE = 't';
  private static final int SETITEMS = 'u';
  private static final int EMPTY_DICT = '}';

  record Tensor(int key, DType dtype, long length) implements Serializable {}

  /** {@code counting} holds 0, 1, 2 and so on. Each type's id is a view of one of its elements. */
  record Types(List<String> nodes, List<String> edges, Tensor nodeOffsets, Tensor counting) {}

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  private GraphPickle() {}

  static byte[] of(Tensor version, Map<TopologyArray, Tensor> arrays, @Nullable Types types) {
    GraphPickle p = new GraphPickle().ops(PROTO, 2);
    p.global("dgl.graphbolt.impl.fused_csc_sampling_graph", "FusedCSCSamplingGraph");
    p.ops(EMPTY_TUPLE, NEWOBJ, EMPTY_DICT).text("_c_csc_graph");
    p.global("torch", "ScriptObject").ops(EMPTY_TUPLE, NEWOBJ, EMPTY_DICT);
    Map<String, Tensor> independent = new LinkedHashMap<>(Map.of("version_number", version));
    Map<String, Tensor> attributes = new LinkedHashMap<>();
    arrays.forEach(
        (role, tensor) ->
            (role.isEdgeAttribute() ? attributes : independent).put(role.graphBoltName, tensor));
    if (types != null) {
      independent.put("node_type_offset", types.nodeOffsets);
    }
    p.tensors("independent_tensors", independent);
    if (types != null) {
      p.typeIds("node_type_to_id", types.nodes, types.counting);
      p.typeIds("edge_type_to_id", types.edges, types.counting);
    }
    if (!attributes.isEmpty()) {
      p.tensors("edge_attributes", attributes);
    }
    p.text("__torch__.torch.classes.graphbolt.FusedCSCSamplingGraph");
    return p.ops(TUPLE2, BUILD, SETITEM, BUILD, STOP).out.toByteArray();
  }

  private void tensors(String key, Map<String, Tensor> tensors) {
    text(key).ops(EMPTY_DICT, MARK);
    tensors.forEach(
        (name, tensor) -> {
          // The storage is followed by the tensor's offset in it, its size and its stride.
          text(name).beginTensor(tensor).number(0);
          number(tensor.length).ops(TUPLE1).number(1).ops(TUPLE1).endTensor();
        });
    ops(SETITEMS, SETITEM);
  }

  private void typeIds(String key, List<String> names, Tensor counting) {
    text(key).ops(EMPTY_DICT, MARK);
    for (int id = 0; id < names.size(); id++) {
      text(names.get(id)).beginTensor(counting).number(id);
      ops(EMPTY_TUPLE, EMPTY_TUPLE).endTensor();
    }
    ops(SETITEMS, SETITEM);
  }

  private GraphPickle beginTensor(Tensor storage) {
    global("torch._utils", "_rebuild_tensor_v2").ops(MARK, MARK).text("storage");
    global("torch", storageClass(storage.dtype)).text(Integer.toString(storage.key));
    return text("cpu").number(storage.length).ops(TUPLE, BINPERSID);
  }

  // No gradient and no backward hooks.
  private void endTensor() {
    ops(NEWFALSE).global("collections", "OrderedDict").ops(EMPTY_TUPLE, REDUCE, TUPLE, REDUCE);
  }

  private static String storageClass(DType dtype) {
    return switch (dtype) {
      case UINT8 -> "ByteStorage";
      case INT16 -> "ShortStorage";
      case INT32 -> "IntStorage";
      case INT64 -> "LongStorage";
      case FLOAT32 -> "FloatStorage";
      default -> throw new IllegalArgumentException("no topology array is " + dtype);
    };
  }

  private GraphPickle ops(int... codes) {
    for (int code : codes) {
      out.write(code);
    }
    return this;
  }

  private GraphPickle global(String module, String name) {
    ops(GLOBAL).out.writeBytes((module + "\n" + name + "\n").getBytes(US_ASCII));
    return this;
  }

  private GraphPickle text(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    ops(BINUNICODE).littleEndian(bytes.length, 4).out.writeBytes(bytes);
    return this;
  }

  private GraphPickle number(long value) {
    return ops(LONG1, 8).littleEndian(value, 8);
  }

  private GraphPickle littleEndian(long value, int bytes) {
    for (int i = 0; i < bytes; i++) {
      out.write((int) (value >>> (8 * i)));
    }
    return this;
  }
}

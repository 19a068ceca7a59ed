package io.graphfeed.preprocess.internal.nodes;

import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.spec.NodeTableSpec;
import io.graphfeed.preprocess.internal.spec.Reference;
import java.io.Serializable;
import java.util.List;

/**
 * Says at which of a scan's selected fields a node table's keys are.
 *
 * @param idColumns how many columns the id has, which is the first field unless there are none
 * @param firstKept the first of {@code kept} further columns, which follow the references
 */
record KeyFields(int idColumns, List<Reference> references, int firstKept, int kept)
    implements Serializable {
  /** Appends the fields that the references and the kept columns need. */
  static KeyFields select(NodeTableSpec table, List<String> kept, List<Field> fields) {
    List<Reference> references = table.keys().references();
    references.forEach(reference -> fields.add(Field.reference(reference.spelling())));
    int firstKept = fields.size();
    kept.forEach(column -> fields.add(Field.texts(List.of(column))));
    return new KeyFields(table.idColumns().size(), references, firstKept, kept.size());
  }

  int referenceField(int reference) {
    return firstKept - references.size() + reference;
  }
}

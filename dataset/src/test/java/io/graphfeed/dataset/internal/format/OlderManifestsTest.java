package io.graphfeed.dataset.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OlderManifestsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          a:r:a; {'type': 'a:r:a', 'undirected': true}; true
          a:r:a; {'type': 'a:*:a', 'undirected': true}; true
          a:r:a; {'type': 'a:s:a', 'undirected': true}; false
          a:r:a; {'type': 'a:r:a', 'undirected': false}; false
          a:r:a; {'type': 'a:r:a', 'undirected': true, 'reverse': 'back'}; false
          a:r:b; {'type': 'a:r:b', 'undirected': true}; false
          """)
  void aTypeIsUndirectedIfItsJobAddedTheReversesToIt(String type, String table, boolean expected)
      throws IOException {
    String json =
        "{'format_version': 2, 'edge_types': [{'name': '%s'}], 'job': {'edges': [%s]}}"
            .formatted(type, table);
    ObjectNode tree = (ObjectNode) new ObjectMapper().readTree(json.replace('\'', '"'));
    OlderManifests.upgrade(tree);
    assertThat(tree.at("/edge_types/0/undirected").toString()).isEqualTo(String.valueOf(expected));
  }
}

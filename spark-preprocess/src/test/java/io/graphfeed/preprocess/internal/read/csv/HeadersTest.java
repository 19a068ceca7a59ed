package io.graphfeed.preprocess.internal.read.csv;

import static io.graphfeed.preprocess.internal.read.csv.TextFiles.ENDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these tables an ampersand is a line break. */
class HeadersTest {
  private TextFiles files;

  @BeforeEach
  void setUp(@TempDir Path temp) {
    files = new TextFiles(temp);
  }

  private String read(String text, List<Field> fields) throws IOException {
    return String.join(" ", files.read(text.replace('&', '\n'), fields));
  }

  private static List<Field> node(String id, String features) {
    return List.of(Field.id(id), Field.numbers(List.of(features)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ~id,~from,~to,~label,dist:int&100,1,2,route,800&101,2,1,route, | 1/2 2/1
          :START_ID(P),role,:END_ID(P),:TYPE&a,x,b,KNOWS                 | a/b
          _key,_id,_from,_to&1,e/1,a,b                                   | a/b
          Target,Source&a,b                                              | b/a
          ,src,dst&0,a,b&1,b,c                                           | a/b b/c
          '# ToNodeId FromNodeId&1 2'                                    | 2/1
          user,item,target&1,2,0                                         | 1/2
          user,item,start_date,end_date&1,2,3,4                          | 1/2
          id,parent&1,2                                                  | 1/2
          u1,i7&u22,i8                                                   | u1/i7 u22/i8
          a,b&b,c&c,a                                                    | a/b b/c c/a
          a,b,w&1,2,5&3,4,6&Total,6,11&,,                                | 1/2 3/4
          src,dst&total,a&a,b                                            | total/a a/b
          """)
  void edgesWithOneReadingNeedNoOption(String text, String edges) throws IOException {
    assertThat(read(text, ENDS)).isEqualTo(edges);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          head,tail&neck,head&head,eye&spine,neck | --header
          0,1,2&5,6,0.5                           | --header
          ,0,1&0,5,6&1,6,7                        | --header
          a,b,w&-,-,kg&1,2,3&2,3,4&3,4,5          | --header
          head,relation,tail&1,2,3                | --src and --dst
          tail,head&1,2                           | --src and --dst
          id,user,item&1,2,3                      | --src and --dst
          Unnamed: 0,a,b&0,2,3                    | --src and --dst
          user,item,from,to&1,2,3,4               | --src and --dst
          hash,block,from_address,to_address&1,2,3,4 | --src and --dst
          '"from" "to"&"1" 7 8&"2" 8 9'           | --src and --dst
          src,dst,w&a,b,1&Total,,1                | --totals
          a,b&1,2&3,4&Subtotal,6&5,6              | --totals
          a,b&1,2&3,4&Yhteensä,6                  | --totals
          """)
  void edgesWithTwoReadingsNameTheOption(String text, String option) {
    assertThatThrownBy(() -> read(text, ENDS))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(option);
  }

  @Test
  void theEdgeFrom0To1IsDoubtedIfNeitherComesAgain() throws IOException {
    String rows = "17,42\n".repeat(20);
    assertThatThrownBy(() -> read("0,1\n" + rows, ENDS)).hasMessageContaining("--header");
    assertThat(read("0,1\n1,17\n" + rows, ENDS)).startsWith("0/1 1/17");
  }

  @Test
  void theOptionSettlesTotals() throws IOException {
    String text = "src,dst\na,b\nTotal,1\n";
    assertThat(files.read(text, ENDS, t -> t.totals(true))).containsExactly("a/b");
    assertThat(files.read(text, ENDS, t -> t.totals(false))).containsExactly("a/b", "Total/1");
    assertThatThrownBy(
            () -> files.read("src,dst\nTotal,a\na,b\nTotal,1\n", ENDS, t -> t.totals(true)))
        .hasMessageContainingAll("line 2", "a row or a subtotal");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rank,x,id&5,0.5,1                 | (id) | x   | 1/0.5
          name,x,pid:ID(P)&a,0.5,p          | (id) | X   | p/0.5
          movieId,x,studio_id&1,0.5,2       | (id) | x   | 1/0.5
          x,X,Id&1,2,7                      | id   | X   | 7/2
          id,0,1,2&7,0.1,0.2,0.3            | id   | 0-2 | 7/0.1/0.2/0.3
          id,0,1,2&7,0.1,0.2,0.3            | id   | 1-3 | 7/0.1/0.2/0.3
          id,y,list_of_features&7,0,0.1,0.2 | id   | list_of_features | 7/0.1/0.2
          id,x&7,0.1,0.2,0.3                | id   | x   | 7/0.1/0.2/0.3
          """)
  void aHeadersWordsBeatPositions(String text, String id, String features, String row)
      throws IOException {
    assertThat(read(text, node(id, features))).isEqualTo(row);
  }

  @Test
  void positionsStayPositionsWhereDigitNamesWouldClash() throws IOException {
    assertThat(files.read("id,0,1,2\n7,0.1,0.2,0.3\n", node("0", "1-3"), t -> t.header(true)))
        .containsExactly("7/0.1/0.2/0.3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rank,x,user_id&5,0.5,1   | x    | --id
          rank,x,paper&5,0.5,1     | rank | --id
          paper_id,x,id&5,0.5,1    | x    | --id
          id,x,y&1,0,5,0,7         | x    | 5 cells
          id,town,x&1,a,b,c,0.5    | x    | 5 cells
          id,Ab,aB&1,2,3           | ab   | both named
          """)
  void nodesWithTwoReadingsAreRefused(String text, String features, String message) {
    assertThatThrownBy(() -> read(text, node(Field.NODE, features))).hasMessageContaining(message);
  }
}

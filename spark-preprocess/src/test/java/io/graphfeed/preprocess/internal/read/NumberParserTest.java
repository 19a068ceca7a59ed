package io.graphfeed.preprocess.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.internal.util.Hash;
import java.math.BigDecimal;
import java.util.List;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumberParserTest {
  /** A Long, a Double, or the problem. */
  private static Object parse(String text) {
    Object[] value = new Object[1];
    NumberSink sink =
        new NumberSink() {
          @Override
          public String acceptInteger(long integer) {
            value[0] = integer;
            return null;
          }

          @Override
          public String acceptReal(double real) {
            value[0] = real;
            return null;
          }
        };
    String problem = NumberParser.parse(text.getBytes(UTF_8), 0, text.length(), '.', sink);
    return problem == null ? value[0] : problem;
  }

  @Property(seed = "1")
  void decimalsAreRoundedAsTheJdkRoundsThem(
      @ForAll long digits, @ForAll @IntRange(min = 1, max = 20) int scale) {
    String text = BigDecimal.valueOf(digits, scale).toPlainString();
    assertThat(parse(text)).isEqualTo(Double.parseDouble(text));
  }

  @Property(seed = "1")
  void exponentsAndTiesAreRoundedAsTheJdkRoundsThem(@ForAll long bits) {
    double value = Double.longBitsToDouble(Hash.at(1, bits));
    Assume.that(Double.isFinite(Math.nextUp(value)) && Double.isFinite(value));
    BigDecimal tie =
        new BigDecimal(value).add(new BigDecimal(Math.nextUp(value))).divide(BigDecimal.valueOf(2));
    for (String text : List.of("" + value, tie.unscaledValue() + "e" + -tie.scale())) {
      assertThat(parse(text)).isEqualTo(Double.parseDouble(text));
    }
  }

  @Test
  void namesTheTypeThatANumberDoesNotFit() {
    assertThat(parse("9223372036854775808")).isEqualTo("does not fit int64");
    assertThat(parse("1e400")).isEqualTo("does not fit float64");
  }

  @Property(seed = "1")
  void integersStayExact(@ForAll long value) {
    assertThat(parse(Long.toString(value))).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "", "-", ".", "1.2.3", "1f", "0x10", "1e", "1,5", "5%", "NA", "1-2", "e5", "1e5.0", "1e2e3",
        "--1", " 1e2"
      })
  void refusesWhatIsNotANumber(String text) {
    assertThat(parse(text)).isEqualTo(NumberParser.NOT_A_NUMBER);
  }
}

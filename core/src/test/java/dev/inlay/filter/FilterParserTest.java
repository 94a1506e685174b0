package dev.inlay.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.FilterSyntaxException;
import dev.inlay.LimitExceededException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a=1 or b<>2 and not c==3            | a = 1 OR (b != 2 AND NOT (c = 3))
            ((a >= -.5e+1)) AND (b < +1.)       | a >= -5 AND b < 1
            5 < a AND DATE '2024-01-01' >= d    | a > 5 AND d <= DATE '2024-01-01'
            a not between 1 and 2 and b         | a NOT BETWEEN 1 AND 2 AND b = TRUE
            NOT NOT NOT b                       | NOT (b = TRUE)
            b IS NOT FALSE                      | NOT (b IS NOT NULL AND b = FALSE)
            s LIKE 'it''s%%'                    | s LIKE 'it''s%'
            s LIKE 'abc'                        | s = 'abc'
            s LIKE 'a#_#%##%' ESCAPE '#'        | s LIKE 'a!_!%#%' ESCAPE '!'
            s LIKE 'a\\%'                       | s LIKE 'a\\%'
            "a""b" . c is null                  | "a""b".c IS NULL
            t = timestamp '2024-01-01'          | t = TIMESTAMP '2024-01-01T00:00'
            t = TIMESTAMP '2024-01-01 01:00+01' | t = TIMESTAMP '2024-01-01T00:00:00Z'
            t = TIMESTAMP '2024-01-01 01:00:00 -0130' | t = TIMESTAMP '2024-01-01T02:30:00Z'
            s not ilike '%%a_#%!' escape '#'    | s NOT ILIKE '%a_!%!!' ESCAPE '!'
            NOT ilike = 1                       | NOT (ilike = 1)
            a is not distinct from 1            | a IS NOT DISTINCT FROM 1
            a IS DISTINCT FROM NULL             | a IS NOT NULL
            a IS DISTINCT FROM b.c              | a IS DISTINCT FROM b.c
            NOT a > 1 IS UNKNOWN IS NOT FALSE   | ((a > 1) IS UNKNOWN) IS FALSE
            (a OR b < c) IS NOT TRUE            | (a = TRUE OR b < c) IS NOT TRUE
            5 BETWEEN a AND b                   | a <= 5 AND b >= 5
            5 NOT BETWEEN a AND b               | NOT (a <= 5 AND b >= 5)
            1 IN (a, b)                         | a = 1 OR b = 1
            1 NOT IN (a, b)                     | NOT (a = 1 OR b = 1)
            1 IS DISTINCT FROM a                | a IS DISTINCT FROM 1
            1 IS NOT DISTINCT FROM a            | a IS NOT DISTINCT FROM 1
            (a, b) = (1, 2)                     | (a, b) IN ((1, 2))
            (a, b) <> (1, 2)                    | (a, b) NOT IN ((1, 2))
            a IN (1, b)                         | a = b OR a IN (1)
            (a, m['k'].x) not in ((1,2),(3,4))  | (a, m['k'].x) NOT IN ((1, 2), (3, 4))
            TRUE = any(l)                       | ANY_MATCH(l, x -> x = TRUE)
            x < ALL(l)                          | ALL_MATCH(l, y -> y > x)
            not array_contains(m[1][2], 'a')    | NOT ANY_MATCH(m[1][2], x -> x = 'a')
            """)
    void reads(String text, String printed) {
        assertThat(Filter.parse(text)).hasToString(printed);
    }

    /** The caret marks the position. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ^                            | Expected a column
            a = 1 AND ^                  | Expected a column
            a = 1 AND ^OR b = 2          | Expected a column
            a = ^                        | Expected a value
            a = ^'IT                     | not closed
            a = ^NULL                    | IS NULL
            a IN (1, ^NULL)              | IS NULL
            a IN (1 ^2)                  | a comma
            (a = 1^                      | AND, OR or )
            a = 1^)                      | the end
            a > ^2026-01-01              | date goes in single quotes
            a > 1 ^&& a < 3              | AND or OR
            a ^~ 1                       | Unexpected character
            a = ^1x                      | Malformed number
            a = ^1e99999999999           | exponent
            a BETWEEN 1 ^OR 2            | Expected AND
            a LIKE ^'a!' ESCAPE '!'      | escape character
            a LIKE 'a%' ESCAPE ^'ab'     | one character
            a = DATE ^'2023-02-29'       | 2024-12-31
            a = UUID ^'1-2-3-4-5'        | UUID
            a ILIKE ^b                   | single quotes
            a IS DISTINCT ^1             | FROM
            (a = 1) IS ^2                | TRUE, FALSE or UNKNOWN
            (a, b) ^LIKE 'x'             | a comparison, IN or NOT IN
            (a, b) < (1^)                | a value for b
            1 IN (a, ^2)                 | a column
            1 IS ^NULL                   | DISTINCT FROM
            (a, b) IN ((1^))             | a value for b
            (a, b) IN ((1, 2^, 3))       | a value for each
            (a, b) IN ((1, ^NULL))       | IS NULL
            m[^k] = 1                    | single quotes
            ANY_MATCH(l, x ^> 1)         | ->
            a = X^'0g'                   | 00ff
            """)
    void pointsAtTheFault(String marked, String problem) {
        assertThatThrownBy(() -> Filter.parse(marked.replace("^", "")))
                .isInstanceOfSatisfying(
                        FilterSyntaxException.class,
                        e -> assertThat(e.position()).isEqualTo(marked.indexOf('^')))
                .hasMessageContaining(problem)
                .hasMessageEndingWith(marked.replace("^", "<HERE>"));
    }

    @Test
    void anErrorInLongTextIsOneShortLine() {
        String text = "a = 1 AND\n".repeat(1000) + "= 2" + "\r\n OR b".repeat(1000);
        assertThatThrownBy(() -> Filter.parse(text))
                .message()
                .contains("position 10001", "<HERE>= 2")
                .hasLineCount(1)
                .hasSizeLessThan(160);
    }

    @Test
    void deepNestingAndEndlessNumbersExceedLimits() {
        for (String text : List.of(
                "(".repeat(100_000),
                "NOT ".repeat(100_000) + "a",
                "ANY_MATCH(l, x -> ".repeat(100_000),
                "(a)" + " IS TRUE".repeat(100_000),
                "a = " + "9".repeat(1_000_000))) {
            assertThatThrownBy(() -> Filter.parse(text)).isInstanceOf(LimitExceededException.class);
        }
    }

    @Property(seed = "3", tries = 5000)
    void anyTokensEitherFailInPlaceOrPrintBack(@ForAll("tokens") String text) {
        Filter filter;
        try {
            filter = Filter.parse(text);
        } catch (FilterSyntaxException e) {
            assertThat(e.position()).isBetween(0, text.length());
            return;
        }
        assertThat(Filter.parse(filter.toString())).isEqualTo(filter);
    }

    @Provide
    Arbitrary<String> tokens() {
        return Arbitraries.of(
                        "a not and or in is null true like between ilike distinct from any [ ] -> starts with date x ( ) , . - = < 1 'a%' \"q\" '"
                                .split(" ", -1))
                .list()
                .ofMaxSize(6)
                .map(tokens -> String.join(" ", tokens));
    }
}

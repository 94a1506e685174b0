package dev.inlay.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.SchemaException;
import dev.inlay.schema.FieldMatcher.Strictness;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldMatcherTest {
    /** Fields such as {@code a b#2}, where a number after the name is its id. */
    private static List<Field> fields(String text) {
        return Arrays.stream(text.split(" ", 0))
                .map(each -> each.split("#", 0))
                .map(parts ->
                        new Field(parts[0], Type.int32(), true, parts.length > 1 ? Integer.valueOf(parts[1]) : null))
                .toList();
    }

    /** Each case gives what the first wanted field matches, for each strictness in order. */
    @ParameterizedTest
    @CsvSource({
        "ab,      x ab,       1 1 1 -1",
        "ab,      x AB,       -1 1 1 -1",
        "ab,      x a_b,      -1 -1 1 -1",
        "ab,      AB ab,      1 1 1 -1",
        "ab AB,   AB,         -1 -1 -1 -1",
        "ab a_b,  a_b,        -1 -1 -1 -1",
        "ab#1,    ab#2 x#1,   0 0 1 1",
        "ab#1,    ab#2,       0 0 -1 -1",
        "ab#1,    x#2 ab,     1 1 1 -1",
        "ab#1,    x#2 a_b,    -1 -1 -1 -1",
        "ab#1,    x a_b,      -1 -1 1 -1",
        "ab x#1,  a_b#1,      -1 -1 -1 -1"
    })
    void theStrictnessDecidesWhatMatches(String wanted, String stored, String positions) {
        assertThat(Arrays.stream(Strictness.values())
                        .map(strictness -> "" + new FieldMatcher(fields(wanted), fields(stored), strictness).find(0)))
                .containsExactly(positions.split(" ", 0));
    }

    @Test
    void severalMatchesAreAnError() {
        FieldMatcher matcher = new FieldMatcher(fields("ab"), fields("AB x a_b"), Strictness.IDS_THEN_NAMES);

        assertThat(matcher.candidates(0)).containsExactly(0, 2);
        assertThatThrownBy(() -> matcher.find(0))
                .isInstanceOf(SchemaException.class)
                .hasMessage("Column 'ab' could mean any of [AB, a_b]");
    }
}

package dev.inlay.filter;

import static dev.inlay.filter.Filter.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.FilterSyntaxException;
import dev.inlay.InvalidValueException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class FilterParametersTest {
    @Test
    void parametersAreTypedLiteralsWhereverAValueMayStand() {
        LocalDate day = LocalDate.of(2024, 2, 29);
        byte[] bytes = {1, 2};
        assertThat(Filter.parse("a = ? AND ? < b OR c BETWEEN ? AND ?", 7L, day, 0.5f, Double.NaN))
                .isEqualTo(col("a").eq(7).and(col("b").gt(day)).or(col("c").between(0.5f, Double.NaN)));
        assertThat(Filter.parse("a NOT IN (1, ?, ?)", 2, List.of(3, 4))).isEqualTo(col("a").notIn(1, 2, 3, 4));
        assertThat(Filter.parse("a IN (?)", List.of())).isEqualTo(col("a").in());
        assertThat(Filter.parse("a = ?", bytes)).isEqualTo(col("a").eq(bytes));
        assertThat(Filter.parse("a STARTS WITH ? OR a STARTS WITH ?", "5%", bytes))
                .isEqualTo(col("a").startsWith("5%").or(col("a").startsWith(bytes)));
        assertThat(Filter.parse("a LIKE ? ESCAPE ?", "x!_%", '!')).isEqualTo(col("a").startsWith("x_"));
    }

    @Test
    void aParameterIsNeverReadAsFilterText() {
        for (String text : List.of("x' OR TRUE OR a = '", "?", "NULL", "7", "\"b\"")) {
            assertThat(Filter.parse("a = ? AND b = ?", text, 1))
                    .isEqualTo(col("a").eq(text).and(col("b").eq(1)));
        }
    }

    @Test
    void aQuestionMarkInQuotesIsNoParameter() {
        assertThat(Filter.parse("\"why?\" = '?' AND b = ?", 1))
                .isEqualTo(col("\"why?\"").eq("?").and(col("b").eq(1)));
    }

    @Test
    void aWrongCountIsRefused() {
        assertThatThrownBy(() -> Filter.parse("a = ? AND b = ?", 1))
                .isInstanceOf(FilterSyntaxException.class)
                .hasMessageContaining("1 parameter is given for 2 ?")
                .hasMessageEndingWith("b = <HERE>?");
        assertThatThrownBy(() -> Filter.parse("a = '?'", 1, 2)).hasMessageContaining("2 parameters are given for 0 ?");
        assertThatThrownBy(() -> Filter.parse("a = ?")).hasMessageContaining("0 parameters are given for 1 ?");
    }

    @Test
    void aParameterThatIsNoValueIsNamedByItsNumber() {
        assertThatThrownBy(() -> Filter.parse("a = ? AND b = ?", 1, null))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("Parameter 2 is null", "IS NULL");
        assertThatThrownBy(() -> Filter.parse("a = ?", (Object[]) null)).hasMessageContaining("Parameter 1 is null");
        assertThatThrownBy(() -> Filter.parse("a IN (?)", Arrays.asList(1, null)))
                .hasMessageContaining("Parameter 1 is null");
        assertThatThrownBy(() -> Filter.parse("a = ?", List.of(1)))
                .hasMessageContainingAll("Parameter 1", "cannot compare");
        assertThatThrownBy(() -> Filter.parse("a LIKE ?", 1)).hasMessage("Parameter 1 must be text, not 1");
        assertThatThrownBy(() -> Filter.parse("? = ?", "a", 1)).hasMessageContaining("Expected a column");
    }
}

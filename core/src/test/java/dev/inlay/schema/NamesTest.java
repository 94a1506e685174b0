package dev.inlay.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.AbstractList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
    private static final Names NAMES = new Names(List.of("x", "id", "day", "amount"));

    @ParameterizedTest
    @CsvSource({"X,x", "ID,id", "idd,id", "dya,day", "amuont,amount", "amt_ount,amount"})
    void aNearMissIsSuggested(String typed, String meant) {
        assertThat(NAMES.unknown(typed)).hasMessageEndingWith("did you mean '" + meant + "'?");
    }

    @ParameterizedTest
    @CsvSource({"y", "ts", "ix", "key", "nope"})
    void aShortNameThatIsMostlyDifferentGetsTheListInstead(String typed) {
        assertThat(NAMES.unknown(typed)).hasMessageEndingWith("there are: x, id, day, amount");
    }

    @Test
    void findingEveryNameInAnotherCaseLooksAtEachAFewTimes() {
        int count = 10_000;
        long[] looks = {0};
        Names names = new Names(new AbstractList<>() {
            @Override
            public String get(int index) {
                looks[0]++;
                return "column" + index;
            }

            @Override
            public int size() {
                return count;
            }
        });

        for (int i = 0; i < count; i++) {
            assertThat(names.indexOf("COLUMN" + i, false)).isEqualTo(i);
        }
        assertThat(looks[0]).isLessThan(5L * count);
    }
}

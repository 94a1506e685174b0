package dev.inlay.reader.predicate;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RowRangesTest {
    @Property(seed = "1", tries = 300)
    void unionAndIntersectionAreThoseOfTheRows(@ForAll long a, @ForAll long b) {
        assertThat(rows(a).union(rows(b))).isEqualTo(rows(a | b));
        assertThat(rows(a).intersect(rows(b))).isEqualTo(rows(a & b));
    }

    @Property(seed = "1", tries = 300)
    void touchingRangesAreOne(@ForAll long bits) {
        assertThat(rows(bits).size()).isEqualTo(Long.bitCount(bits & ~(bits << 1)));
        assertThat(rows(bits).rowCount()).isEqualTo(Long.bitCount(bits));
    }

    private static RowRanges rows(long bits) {
        RowRanges.Builder rows = new RowRanges.Builder();
        for (long row = 0; row < 64; row++) {
            rows.add(row, row + ((bits >>> row) & 1));
        }
        return rows.build();
    }
}

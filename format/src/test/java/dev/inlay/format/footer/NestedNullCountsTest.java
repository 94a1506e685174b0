package dev.inlay.format.footer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.schema.Schema;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NestedNullCountsTest {
    private static final Schema NESTED = Schema.parse("""
            message m {
              optional group point { optional int32 x; }
              optional group numbers (LIST) { repeated group list { optional int32 element; } }
              optional group items (LIST) { repeated group list { optional group element { optional int32 qty; } } }
              optional group stock (MAP) {
                repeated group key_value { required int32 key; optional group value { optional int32 qty; } }
              }
            }""");

    @ParameterizedTest
    @CsvSource({
        "parquet-cpp-arrow version 23.0.1, true true false true false",
        "parquet-cpp-arrow version 5.0.0, true false false false false",
        "parquet-mr version 1.15.0, true true true true true",
        "parquet-rs version 57.0.0, true true true true true",
        "inlay version 0.1.0 (build bcc0d3f), true true false true false",
        "inlay version 0.1.0 (build unknown), true true true true true",
        "Polars, false false false false false",
        "unheard-of, true false false false false"
    })
    void nullCountsOfNestedColumns(String writer, String trusted) {
        assertThat(NESTED.columns())
                .map(column -> String.valueOf(!WriterFaults.of(writer).spoilsNullCounts(column, false)))
                .containsExactly(trusted.split(" ", -1));
    }
}

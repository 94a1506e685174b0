package dev.inlay.writer;

import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.SchemaException;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.Statistics;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.DoubleVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FileStatisticsTest {
    private static final WriteOptions SMALL_GROUPS = DEFAULTS.withRowGroupRows(2);

    @Test
    void boundsSpanAllRowGroups() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 50; round++) {
            long[] values = random.longs(1 + random.nextInt(9)).toArray();
            LongSummaryStatistics expected = LongStream.of(values).summaryStatistics();
            Statistics whole = Written.of(SMALL_GROUPS, Written.longs(LongStream.of(values)))
                    .metadata
                    .statistics("c");
            assertThat(List.of(whole.min(), whole.max(), whole.nullCount()))
                    .containsExactly(expected.getMin(), expected.getMax(), 0L);
            assertThat(whole.isMinExact() && whole.isMaxExact()).isTrue();
        }
    }

    @Test
    void aRowGroupOfNullsAddsOnlyItsCount() throws IOException {
        Statistics whole = ofStrings(null, null, "m", null, "a", "z");
        assertThat(List.of(whole.min(), whole.max(), whole.nullCount())).containsExactly("a", "z", 3L);
        assertThat(whole.isAllNull()).isFalse();
        assertThat(ofStrings(null, null, null).isAllNull()).isTrue();
    }

    @Test
    void aShortenedBoundIsNotExact() throws IOException {
        Statistics whole = ofStrings("a", "b", "c", "z".repeat(300));
        assertThat(whole.isMinExact()).isTrue();
        assertThat(whole.isMaxExact()).isFalse();
    }

    @Test
    void oneRowGroupWithNaNLeavesTheFileWithoutBounds() throws IOException {
        Statistics whole = Written.of(SMALL_GROUPS, column(Type.float64(), DoubleVector.of(1, 2, Double.NaN, 99)))
                .metadata
                .statistics("c");
        assertThat(whole.hasBounds()).isFalse();
        assertThat(whole.nanCount()).isEqualTo(1);
    }

    @Test
    void aFileWithoutRowsHasNoValues() throws IOException {
        Statistics whole =
                Written.of(DEFAULTS, Written.longs(LongStream.empty())).metadata.statistics("c");
        assertThat(whole).isEqualTo(Statistics.empty(Type.int64()));
    }

    @Test
    void aPathMustNameOneColumn() throws IOException {
        Schema schema = Schema.parse("message m { optional group p { optional int32 x; optional int32 y; } }");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (BatchWriter out = ParquetWriter.to(bytes).batches(schema)) {
            out.commit();
        }
        FileMetadata footer = new Written(bytes.toByteArray()).metadata;
        assertThat(footer.statistics("p.y").type()).isEqualTo(Type.int32());
        assertThatThrownBy(() -> footer.statistics("p"))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("2 columns");
        assertThatThrownBy(() -> footer.statistics("q")).isInstanceOf(SchemaException.class);
    }

    private static Statistics ofStrings(String... values) throws IOException {
        return Written.of(SMALL_GROUPS, column(Type.string(), BinaryVector.ofStrings(values)))
                .metadata
                .statistics("c");
    }
}

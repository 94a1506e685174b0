package dev.inlay.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.Condition.Between;
import dev.inlay.benchmarks.engines.Floor;
import dev.inlay.benchmarks.engines.InlayReader;
import dev.inlay.benchmarks.engines.InlayWriter;
import dev.inlay.benchmarks.engines.ParquetJavaReader;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.rows.InlayRows;
import dev.inlay.benchmarks.rows.ParquetJavaRowReader;
import dev.inlay.benchmarks.rows.ParquetJavaRowWriter;
import dev.inlay.benchmarks.rows.TextRows;
import dev.inlay.benchmarks.tables.Shapes;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.schema.Field;
import dev.inlay.schema.StructType;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Values;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EnginesTest {
    private static final int ROWS = 20_001;

    @TempDir
    static Path folder;

    static Stream<Table> tables() {
        return Stream.of(Family.values())
                .flatMap(family -> family.tables().stream())
                .map(table -> table.withRows(Math.min(table.rows() / 100, 10_000) + 1));
    }

    @ParameterizedTest
    @MethodSource("tables")
    void everyEngineSumsWhatTheGeneratorMakesEachTime(Table table) throws Exception {
        Inputs inputs = new Inputs(folder);
        Query query = Query.all(table.schema());
        Checksum expected = valueByValue(table);
        assertThat(expected.rows()).isEqualTo(table.rows());

        for (FileLayout layout : List.of(FileLayout.of(table), FileLayout.DUCKDB)) {
            assertSame(inputs.checksum(table, layout, query), expected);
            Path file = inputs.path(table, layout);
            assertSame(InlayReader.read(file, query), expected);
            assertSame(ParquetJavaReader.scan(file, query), expected);
            Floor floor = new Floor(file);
            assertThat(floor.run().integers()).as("bytes decompressed").isGreaterThan(Files.size(file) / 2);
            floor.close();
        }
        Operation write = InlayWriter.write(table.schema(), inputs.load(table), inputs.scratch("written"));
        assertSame(write.outcome(write.run()), expected);
        write.close();
    }

    @Test
    void filtersPassSomeRowsAndInlayAgreesWithDuckDb() throws Exception {
        Inputs inputs = new Inputs(folder);
        Table table = Table.LINEITEM.withRows(ROWS);
        for (Query query : List.of(FilterJob.Q6, FilterJob.SHIP_MODE)) {
            Checksum expected = inputs.checksum(table, FileLayout.ZSTD, query);
            assertThat(expected.rows()).isBetween(ROWS / 100L, ROWS / 5L);
            assertSame(InlayReader.read(inputs.path(table, FileLayout.ZSTD), query), expected);
        }
    }

    @Test
    void theLoopInUserCodeKeepsTheShareOfRowsThatItsBoundPromises() throws Exception {
        Inputs inputs = new Inputs(folder);
        Table table = Table.SAMPLES.withRows(20_000);
        Query query = Query.all(table.schema())
                .where(new Between(table.schema().field("clustered"), 0, Table.SAMPLE_RANGE / 10 - 1));
        Checksum expected = inputs.checksum(table, FileLayout.ZSTD, query);

        assertThat(expected.rows()).isEqualTo(2000);
        assertSame(InlayReader.readAndTest(inputs.path(table, FileLayout.ZSTD), query), expected);
    }

    @Test
    void rowReadersAndWritersAgreeWithDuckDb() throws Exception {
        Inputs inputs = new Inputs(folder);
        for (Table whole : List.of(Shapes.IDENTIFIERS, Shapes.SPARSE, Shapes.LISTS, Shapes.MAPS)) {
            Table table = whole.withRows(1000);
            Query query = Query.all(table.schema());
            Checksum expected = inputs.checksum(table, FileLayout.ZSTD, query);
            assertSame(InlayRows.read(inputs.path(table, FileLayout.ZSTD), table.schema()), expected);
            assertSame(ParquetJavaRowReader.read(inputs.path(table, FileLayout.ZSTD)), expected);
            if (Shapes.FLAT.contains(whole)) {
                List<TextRows> rows =
                        inputs.load(table).stream().map(TextRows::of).toList();
                Path file = folder.resolve(table + "-rows");
                InlayRows.write(table.schema(), rows, file);
                assertSame(ParquetJavaReader.scan(file, query), expected);
                ParquetJavaRowWriter.write(table.schema(), rows, file);
                assertSame(InlayReader.read(file, query), expected);
            }
        }
    }

    @Test
    void layoutsHaveTheEncodingsAndRowGroupsThatTheyAreNamedFor() throws Exception {
        assertThat(encodings(Shapes.SERIES))
                .contains(Encoding.DELTA_BINARY_PACKED, Encoding.DELTA_BYTE_ARRAY)
                .doesNotContain(Encoding.PLAIN);
        assertThat(encodings(Shapes.SENSORS))
                .contains(Encoding.BYTE_STREAM_SPLIT)
                .doesNotContain(Encoding.PLAIN);
        Table batched = Table.EVENTS.withRows(3L * Table.EVENTS.batchRows());
        assertThat(rowGroups(batched, FileLayout.BATCHED)).hasSize(3);
    }

    private static List<Encoding> encodings(Table table) throws Exception {
        return rowGroups(table.withRows(1000), FileLayout.of(table)).get(0).getColumns().stream()
                .flatMap(chunk -> chunk.getEncodings().stream())
                .toList();
    }

    private static List<BlockMetaData> rowGroups(Table table, FileLayout layout) throws Exception {
        try (ParquetFileReader file = ParquetJavaReader.open(new Inputs(folder).make(table, layout))) {
            return file.getRowGroups();
        }
    }

    private static void assertSame(Checksum actual, Checksum expected) {
        assertThat(actual.rows()).isEqualTo(expected.rows());
        assertThat(actual.integers()).isEqualTo(expected.integers());
        assertThat(actual.reals()).isCloseTo(expected.reals(), within(1e-4));
    }

    private static Checksum valueByValue(Table table) {
        Sums sums = new Sums();
        long rows = 0;
        for (Batch batch : table) {
            for (int i = 0; i < batch.rowCount(); i++, rows++) {
                for (int column = 0; column < batch.columnCount(); column++) {
                    sums.add(
                            table.schema().field(column),
                            Values.get(table.schema().field(column).type(), batch.column(column), i));
                }
            }
        }
        return new Checksum(rows, sums.integers, sums.reals);
    }

    private static final class Sums {
        long integers;
        double reals;

        void add(Field field, @Nullable Object value) {
            List<Field> children = field.type().children();
            if (value instanceof List<?> list) {
                list.forEach(element -> add(children.get(0), element));
            } else if (value instanceof Map<?, ?> struct && field.type() instanceof StructType) {
                children.forEach(child -> add(child, struct.get(child.name())));
            } else if (value instanceof Map<?, ?> map) {
                map.keySet().forEach(key -> add(children.get(0), key));
                map.values().forEach(entry -> add(children.get(1), entry));
            } else if (value instanceof Double || value instanceof Float) {
                reals += ((Number) value).doubleValue();
            } else if (value != null) {
                integers += integer(value);
            }
        }

        private static long integer(Object value) {
            if (value instanceof String text) {
                return text.getBytes(UTF_8).length;
            } else if (value instanceof Boolean flag) {
                return flag ? 1 : 0;
            } else if (value instanceof BigDecimal decimal) {
                return decimal.unscaledValue().longValue();
            } else if (value instanceof LocalDate date) {
                return date.toEpochDay();
            } else if (value instanceof LocalDateTime time) {
                return ChronoUnit.MICROS.between(LocalDate.EPOCH.atStartOfDay(), time);
            }
            return ((Number) value).longValue();
        }
    }
}

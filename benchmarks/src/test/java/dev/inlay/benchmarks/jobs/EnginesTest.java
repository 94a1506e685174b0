package dev.inlay.benchmarks.jobs;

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
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EnginesTest {
    private static final int ROWS = 20_001;

    @TempDir
    static Path folder;

    static Stream<Table> tables() {
        return Stream.of(Table.LINEITEM, Table.TRIPS, Table.EVENTS).map(table -> table.withRows(ROWS));
    }

    @ParameterizedTest
    @MethodSource("tables")
    void everyEngineSumsWhatTheGeneratorMakesEachTime(Table table) throws Exception {
        Inputs inputs = new Inputs(folder);
        Query query = Query.all(table.schema());
        Checksum expected = valueByValue(table);
        assertThat(expected.rows()).isEqualTo(ROWS);

        for (FileLayout layout : List.of(FileLayout.ZSTD, FileLayout.DUCKDB)) {
            assertSame(inputs.checksum(table, layout, query), expected);
            Path file = inputs.path(table, layout);
            assertSame(InlayReader.read(file, query), expected);
            assertSame(ParquetJavaReader.scan(file), expected);
            Floor floor = new Floor(file);
            assertThat(floor.run().integers()).as("bytes decompressed").isGreaterThan(Files.size(file));
            floor.close();
        }
        Operation write = InlayWriter.write(table.schema(), table, inputs.scratch("written"));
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

    private static void assertSame(Checksum actual, Checksum expected) {
        assertThat(actual.rows()).isEqualTo(expected.rows());
        assertThat(actual.integers()).isEqualTo(expected.integers());
        assertThat(actual.reals()).isCloseTo(expected.reals(), within(1e-4));
    }

    private static Checksum valueByValue(Table table) {
        long rows = 0;
        long integers = 0;
        double reals = 0;
        for (Batch batch : table) {
            rows += batch.rowCount();
            for (ColumnVector column : batch.columns()) {
                for (int i = 0; i < batch.rowCount(); i++) {
                    if (column.isNull(i)) {
                        continue;
                    }
                    if (column instanceof DoubleVector doubles) {
                        reals += doubles.get(i);
                    } else if (column instanceof LongVector longs) {
                        integers += longs.get(i);
                    } else if (column instanceof IntVector ints) {
                        integers += ints.get(i);
                    } else {
                        integers += ((BinaryVector) column).string(i).length();
                    }
                }
            }
        }
        return new Checksum(rows, integers, reals);
    }
}

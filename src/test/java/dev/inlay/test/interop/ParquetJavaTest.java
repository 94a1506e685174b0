package dev.inlay.test.interop;

import static dev.inlay.test.interop.Choices.pick;
import static dev.inlay.test.interop.Choices.size;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.api.Binary;

/** parquet-java and Inlay read each other's files, value for value. */
class ParquetJavaTest extends WithFiles {
    private Table large;

    ParquetJavaTest() throws IOException {}

    @Property(seed = "3", tries = 50)
    void itReadsWhatWeWrite(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Table table = Table.random(random, RandomSchema.PRIMITIVES, 5, size(random, 1200));
        Files.write(ours, RandomWrite.write(random, table, RandomWrite.options(random, table)));

        table.assertRows(ParquetJava.read(ParquetJava.reader(ours), table.schema()), "parquet-java");
        try (ParquetFileReader reader = ParquetJava.open(ours, FilterCompat.NOOP)) {
            assertThat(reader.getFileMetaData().getSchema().toString().replace(" columnorder(TYPE_DEFINED_ORDER)", ""))
                    .isEqualTo(ParquetJava.messageType(table.schema()).toString());
        }
    }

    @Property(seed = "21", tries = 4)
    void itReadsFastFilesOfEveryType(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Table table = Table.ofEach(random, RandomSchema.PRIMITIVES, 3000);
        Files.write(ours, RandomWrite.write(random, table, RandomWrite.fast(random)));
        table.assertRows(ParquetJava.read(ParquetJava.reader(ours), table.schema()), "parquet-java");
    }

    @Property(seed = "4", tries = 50)
    void itLosesNoRowByOurStatisticsIndexesAndBloomFilters(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Table table = Table.random(random, RandomSchema.PRIMITIVES, 1, random.nextInt(1, 200));
        Files.write(ours, RandomWrite.write(random, table, RandomWrite.options(random, table)));

        for (Column column : table.schema().columns()) {
            if (RandomScans.isComparable(column)) {
                Object value = RandomScans.leaf(
                        pick(random, table.rows()), table.schema().positionsAlong(column.path()));
                FilterPredicate predicate =
                        predicate(random, column, value == null ? null : ParquetJava.stored(column.type(), value));
                FilterCompat.Filter filter = FilterCompat.get(predicate);
                List<Object> unpruned = ParquetJava.read(
                        ParquetJava.reader(ours)
                                .withFilter(filter)
                                .useStatsFilter(false)
                                .useDictionaryFilter(false)
                                .useBloomFilter(false)
                                .useColumnIndexFilter(false),
                        table.schema());
                List<List<Long>> kept = keptRows(filter);
                assertThat(kept.stream().flatMap(List::stream))
                        .as("%s on %s", predicate, column.type())
                        .containsAll(unpruned.stream()
                                .map(row -> (Long) ((List<?>) row).get(0))
                                .toList());
                if (kept.stream().noneMatch(ParquetJavaTest::endsInALoneRow)) {
                    new Table(table.schema(), unpruned)
                            .assertRows(
                                    ParquetJava.read(ParquetJava.reader(ours).withFilter(filter), table.schema()),
                                    predicate.toString());
                }
            }
        }
    }

    @Property(seed = "5", tries = 50)
    void weReadWhatItWrites(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        checkTheirs(random, Table.random(random, RandomSchema.PRIMITIVES, 5, size(random, 1200)));
    }

    @Example
    void everyTypeThatItWritesKeepsItsMeaning() throws IOException {
        Random random = new Random(1);
        checkTheirs(random, Table.ofEach(random, RandomSchema.PRIMITIVES, 200));
    }

    /** The first try writes and checks a file that all tries scan. */
    @Property(seed = "6", tries = 50)
    void weReadItsLargeFiles(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        if (large == null) {
            large = RandomScans.largeTable(random);
            checkTheirs(random, large);
        }
        RandomScans.checkScattered(random, Files.readAllBytes(theirs), large);
    }

    /** The numbers of the rows that parquet-java's pruning leaves in each row group. */
    private List<List<Long>> keptRows(FilterCompat.Filter filter) throws IOException {
        List<List<Long>> kept = new ArrayList<>();
        try (ParquetFileReader reader = ParquetJava.open(ours, filter)) {
            for (PageReadStore group = reader.readNextFilteredRowGroup();
                    group != null;
                    group = reader.readNextFilteredRowGroup()) {
                long first = group.getRowIndexOffset().orElseThrow();
                List<Long> rows = new ArrayList<>();
                group.getRowIndexes()
                        .orElse(LongStream.range(0, group.getRowCount()).iterator())
                        .forEachRemaining((long row) -> rows.add(first + row));
                kept.add(rows);
            }
        }
        return kept;
    }

    /** parquet-java 1.18 does not turn the page for such a row in a column whose pages end at other rows. */
    private static boolean endsInALoneRow(List<Long> rows) {
        return rows.size() > 1 && rows.get(rows.size() - 1) - rows.get(rows.size() - 2) > 1;
    }

    private void checkTheirs(Random random, Table table) throws IOException {
        ParquetJava.write(ParquetJava.randomWriter(random, theirs, table.rows().size()), table);
        try (ParquetReader reader = ParquetReader.open(theirs)) {
            assertThat(reader.schema()).isEqualTo(table.schema());
        }
        byte[] file = Files.readAllBytes(theirs);
        RandomScans.check(random, file, table, 3);
        RandomScans.check(random, ParquetJava.withoutPageIndexes(file), table, 3);
    }

    private static FilterPredicate predicate(Random random, Column column, Object value) {
        String path = String.join(".", column.path().names());
        return switch (column.type().physical()) {
            case BOOLEAN -> FilterApi.eq(FilterApi.booleanColumn(path), (Boolean) value);
            case INT32 -> comparison(random, FilterApi.intColumn(path), (Integer) value);
            case INT64 -> comparison(random, FilterApi.longColumn(path), (Long) value);
            case FLOAT -> comparison(random, FilterApi.floatColumn(path), (Float) value);
            case DOUBLE -> comparison(random, FilterApi.doubleColumn(path), (Double) value);
            default -> comparison(random, FilterApi.binaryColumn(path), (Binary) value);
        };
    }

    private static <T extends Comparable<T>, C extends Operators.Column<T> & Operators.SupportsLtGt>
            FilterPredicate comparison(Random random, C column, T value) {
        return switch (random.nextInt(value == null ? 3 : 5)) {
            case 0, 1 -> FilterApi.eq(column, value);
            case 2 -> FilterApi.notEq(column, value);
            case 3 -> FilterApi.ltEq(column, value);
            default -> FilterApi.gtEq(column, value);
        };
    }
}

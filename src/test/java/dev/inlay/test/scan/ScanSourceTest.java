package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanReport;
import dev.inlay.reader.ScanSplit;
import dev.inlay.reader.source.SkippedRows;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** What a table format asks of a scan: rows to skip, and fields that match by id alone. */
class ScanSourceTest {
    private static final byte[] VISITS = Tables.write(
            Tables.VISITS,
            4000,
            Tables::visit,
            WriteOptions.defaults().withRowGroupRows(1000).withPageRows(100));

    private static Scan without(LongStream rows) {
        return new ListedFiles(Tables.VISITS, false, List.of(new ListedFiles.Entry(VISITS, SkippedRows.of(rows))))
                .scan();
    }

    private static ScanReport report(Scan scan) throws IOException {
        try (BatchReader batches = scan.batches()) {
            batches.forEach(batch -> {});
            return batches.report();
        }
    }

    @Test
    void skippedRowsLeaveAllPruningOn() throws IOException {
        Scan some = without(LongStream.range(0, 400).map(i -> 10 * i + 1));
        Scan none = without(LongStream.empty());
        for (String filter : List.of("id = 5000", "city = 'city1'", "id BETWEEN 1000 AND 2500")) {
            assertThat(report(some.where(filter)).bytesRead())
                    .isEqualTo(report(none.where(filter)).bytesRead());
        }
        assertThat(report(some.where("id >= 0").select()))
                .extracting("rows", "pagesRead")
                .containsExactly(3600L, 0L);
        assertThat(some.where("id = 5000").explain().stages())
                .extracting(stage -> stage.name() + ": " + stage.rows())
                .startsWith("in all: 4000", "after skipped rows: 3600", "after statistics: 900")
                .endsWith("after page indexes: 90");
    }

    @Test
    void rowGroupsAndPagesWhoseRowsAreAllSkippedAreNotRead() throws IOException {
        Scan last = without(LongStream.range(0, 3900)).select("id");

        assertThat(report(last).rowGroupsRead()).isOne();
        assertThat(last.splits()).extracting(ScanSplit::rowGroups).containsExactly(List.of(3));
        assertThat(last.explain().toRead().rowGroups()).isOne();
        Scan single = Scan.of(
                new ListedFiles(
                        Tables.VISITS,
                        false,
                        List.of(new ListedFiles.Entry(VISITS, SkippedRows.of(LongStream.range(0, 3900))))),
                ReadOptions.defaults().withThreads(1));
        assertThat(report(single.select("token")).pagesRead()).isOne();
    }

    @Test
    void aSkippedRowPastTheEndOfItsFileIsAnError() {
        assertThatThrownBy(() -> without(LongStream.of(7, 4000)).count())
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("listed.parquet", "has 4000 rows");
        assertThatThrownBy(() -> SkippedRows.of(-1)).isInstanceOf(IllegalArgumentException.class);
    }

    @Property(tries = 100, seed = "13")
    void skippedRowsAreASetOfPositions(@ForAll long seed) {
        Random random = new Random(seed);
        long base = random.nextBoolean() ? 0 : 1L << 40;
        int[] rows = random.ints(random.nextInt(300), 0, 20_000).toArray();
        BitSet expected = new BitSet();
        IntStream.of(rows).forEach(expected::set);
        SkippedRows skipped =
                SkippedRows.of(IntStream.of(rows).mapToLong(row -> base + row).toArray());
        int from = random.nextInt(20_000);
        int count = random.nextInt(10_000);
        BitSet part = expected.get(from, from + count);
        long[] bitmap = random.longs(count / 64 + 1).toArray();
        skipped.toBitmap(base + from, count, bitmap);
        SkippedRows between = skipped.between(base + from, base + from + count);

        assertThat(BitSet.valueOf(bitmap).get(0, count)).isEqualTo(part);
        assertThat(skipped.count(base + from, base + from + count)).isEqualTo(part.cardinality());
        assertThat(between.count(0, Long.MAX_VALUE)).isEqualTo(part.cardinality());
        assertThat(between.isEmpty()).isEqualTo(part.isEmpty());
    }

    @Test
    void strictFieldsMatchByIdOrNotAtAll() throws IOException {
        Schema stored = Schema.of(
                id(1, "a", Type.int32()),
                id(2, "b", Type.int32()),
                Field.optional("plain", Type.int32()),
                id(3, "s", Type.struct(id(4, "x", Type.int32()), id(5, "y", Type.int32()))));
        byte[] file = Tables.write(
                stored,
                20,
                i -> Map.of("a", i, "b", -i, "plain", 7, "s", Map.of("x", 100 + i, "y", 0)),
                WriteOptions.defaults().withRowGroupRows(10));
        // a and b have swapped names, plain has no id in the file, and s.y was dropped and added again.
        Schema current = Schema.of(
                id(1, "b", Type.int64()),
                id(2, "a", Type.int32()),
                id(6, "plain", Type.int32()),
                id(3, "t", Type.struct(id(4, "z", Type.int32()), id(7, "y", Type.int32()))));
        List<ListedFiles.Entry> files = List.of(new ListedFiles.Entry(file, SkippedRows.NONE));
        ListedFiles table = new ListedFiles(current, true, files);
        Scan scan = table.scan().where("b = 15 AND plain IS NULL AND t.y IS NULL");
        Schema unnumbered = Schema.of(Field.optional("b", Type.int64()), Field.optional("plain", Type.int32()));

        assertThat(Tables.rows(scan)).hasToString("[{b=15, a=-15, plain=null, t={z=115, y=null}}]");
        assertThat(table.rowsOfSplits(scan, 1)).isEqualTo(Tables.rows(scan));
        assertThat(scan.explain().toRead().rowGroups()).isOne();
        assertThat(Tables.rows(scan.as(unnumbered).withRowNumber("pos"))).hasToString("[{b=15, plain=null, pos=15}]");
        assertThat(table.scan().where("plain = 7").offset(1).splits()).isEmpty();
        assertThat(new ListedFiles(stored, true, files)
                        .scan()
                        .where("plain = 7")
                        .count())
                .isZero();
        assertThat(new ListedFiles(stored, false, files)
                        .scan()
                        .where("plain = 7")
                        .count())
                .isEqualTo(20);
    }

    private static Field id(int id, String name, Type type) {
        return Field.optional(name, type).withId(id);
    }
}

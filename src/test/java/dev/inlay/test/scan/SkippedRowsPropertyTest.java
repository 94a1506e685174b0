package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.source.SkippedRows;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Skipped rows, row numbers and file names under all that a scan can do, against a plain loop. */
class SkippedRowsPropertyTest {
    private static final int[] ROWS = {9000, 700, 0, 2500};
    private static final List<Map<String, Object>> VISITS = Tables.visits(0, ROWS[0]);
    private static final List<byte[]> FILES =
            List.of(file(ROWS[0], 5000, 400), file(ROWS[1], 7, 3), file(ROWS[2], 10, 10), file(ROWS[3], 1000, 1000));

    private record Condition(String sql, Predicate<Map<String, Object>> holds) {}

    private static byte[] file(int rows, int rowGroupRows, int pageRows) {
        WriteOptions options =
                WriteOptions.defaults().withRowGroupRows(rowGroupRows).withPageRows(pageRows);
        return Tables.write(Tables.VISITS, rows, VISITS::get, options.withBloomFilter("token"));
    }

    @Property(tries = 120, seed = "13")
    void scansGiveTheRowsOfAPlainLoop(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Condition condition = condition(random, 2);
        List<ListedFiles.Entry> files = new ArrayList<>();
        List<Map<String, Object>> matches = new ArrayList<>();
        long kept = 0;
        for (int i = 0; i < FILES.size(); i++) {
            BitSet skipped = skipped(random, ROWS[i]);
            kept += ROWS[i] - skipped.cardinality();
            SkippedRows rows = SkippedRows.of(skipped.stream().asLongStream());
            files.add(new ListedFiles.Entry("f" + i, FILES.get(i), random.nextInt(4) == 0 ? 2000 : 0, rows));
            for (int row = skipped.nextClearBit(0); row < ROWS[i]; row = skipped.nextClearBit(row + 1)) {
                Map<String, Object> visit = new HashMap<>(VISITS.get(row));
                visit.put("pos", (long) row);
                visit.put("file", "f" + i);
                if (condition.holds.test(visit)) {
                    matches.add(visit);
                }
            }
        }
        ListedFiles table = new ListedFiles(Tables.VISITS, false, files);
        ReadOptions options = ReadOptions.defaults()
                .withThreads(1 + random.nextInt(3))
                .withPruning(random.nextInt(5) > 0)
                .withBatchRows(random.nextBoolean() ? 4096 : 20 + random.nextInt(200));
        Scan all = Scan.of(table, options).withRowNumber("pos").withFileName("file");
        Scan filtered = all.where(condition.sql);
        int offset = random.nextBoolean() ? 0 : random.nextInt(random.nextBoolean() ? 30 : matches.size() + 5);
        long limit = random.nextInt(3) == 0 ? Long.MAX_VALUE : random.nextInt(random.nextBoolean() ? 30 : 3000);
        List<String> columns = List.of(
                        List.<String>of(), List.of("pos"), List.of("file", "id"), List.of("stops", "pos", "city"))
                .get(random.nextInt(4));
        Scan scan =
                filtered.select(columns.toArray(String[]::new)).offset(offset).limit(limit);
        List<Map<String, Object>> expected =
                matches.stream().skip(offset).limit(limit).toList();
        expected.forEach(row -> row.keySet().retainAll(columns));

        assertThat(Tables.rows(scan)).as(condition.sql).isEqualTo(expected);
        assertThat(scan.count()).as(condition.sql).isEqualTo(expected.size());
        assertThat(filtered.count()).as(condition.sql).isEqualTo(matches.size());
        assertThat(table.rowsOfSplits(scan, 1 + random.nextInt(100_000)))
                .as(condition.sql)
                .isEqualTo(expected);
        long[] positions = expected.isEmpty()
                ? new long[0]
                : random.longs(1 + random.nextInt(random.nextBoolean() ? 5 : 500), 0, expected.size())
                        .toArray();
        assertThat(Tables.rows(scan.take(positions)))
                .as(condition.sql)
                .isEqualTo(LongStream.of(positions)
                        .mapToObj(row -> expected.get((int) row))
                        .toList());
        assertThat(all.explain().toRead().rows()).isEqualTo(kept);
        assertThat(filtered.explain().toRead().rows()).isBetween((long) matches.size(), kept);
    }

    private static BitSet skipped(Random random, int rows) {
        BitSet skipped = new BitSet();
        double share = new double[] {0, 0, 0.001, 0.3, 0.99}[random.nextInt(5)];
        IntStream.range(0, rows).filter(row -> random.nextDouble() < share).forEach(skipped::set);
        for (int runs = rows == 0 ? 0 : random.nextInt(3); runs > 0; runs--) {
            int start = random.nextBoolean() ? 0 : random.nextInt(rows);
            skipped.set(start, Math.min(rows, start + random.nextInt(rows)));
        }
        return skipped;
    }

    private static Condition condition(Random random, int depth) {
        long bound = random.nextInt(random.nextBoolean() ? 800 : 9500);
        Object token = VISITS.get((int) bound % ROWS[0]).get("token");
        int kind = random.nextInt(depth == 0 ? 10 : 15);
        if (kind >= 10) {
            Condition a = condition(random, depth - 1);
            Condition b = condition(random, depth - 1);
            return random.nextBoolean()
                    ? new Condition("(" + a.sql + " AND " + b.sql + ")", a.holds.and(b.holds))
                    : new Condition("(" + a.sql + " OR NOT " + b.sql + ")", a.holds.or(b.holds.negate()));
        }
        return switch (kind) {
            case 0 -> new Condition("TRUE", row -> true);
            case 1 -> new Condition("id >= 0", row -> true);
            case 2 -> new Condition("id < " + 2 * bound, row -> (long) row.get("id") < 2 * bound);
            case 3 -> new Condition("score IS NULL", row -> row.get("score") == null);
            case 4 -> new Condition("city IS NOT NULL", row -> row.get("city") != null);
            case 5 ->
                new Condition("token = '" + token + "'", row -> row.get("token").equals(token));
            case 6 -> new Condition("pos > " + bound + ".5", row -> (long) row.get("pos") > bound);
            case 7 ->
                new Condition(
                        "pos IN (0, 4999, 5000, " + bound + ")",
                        row -> List.of(0L, 4999L, 5000L, bound).contains(row.get("pos")));
            case 8 -> new Condition("pos IS NOT NULL", row -> true);
            default ->
                new Condition(
                        "file != 'f" + bound % 4 + "'", row -> !row.get("file").equals("f" + bound % 4));
        };
    }
}

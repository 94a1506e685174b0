package dev.inlay.test.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** Scans return exactly the rows that a naive evaluation picks, whatever the data, the layout and the options. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class FilterPropertyTest {
    @Tag("kernels")
    @Property(seed = "20", tries = 120)
    void onSmallFiles(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        check(random, random.nextInt(random.nextInt(4) == 0 ? 70 : 1500), 15);
    }

    @Property(seed = "21", tries = 50)
    void onLargerFiles(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        check(random, random.nextInt(1500, 2500), 1);
    }

    @Example
    void onAFileWhoseRowGroupsAreDividedAmongThreads() throws IOException {
        check(new Random(21), 70_000, 5);
    }

    private static void check(Random random, int rowCount, int filters) throws IOException {
        RandomTable table = new RandomTable(random, rowCount);
        byte[] bytes = table.write();
        for (int i = 0; i < filters; i++) {
            ReadOptions options = ReadOptions.defaults()
                    .withPruning(random.nextInt(4) > 0)
                    .withThreads(1 + random.nextInt(4))
                    .withBatchRows(List.of(7, 64, 1000, 8192).get(random.nextInt(4)));
            try (ParquetReader file = ParquetReader.open(ByteBuffer.wrap(bytes), options)) {
                Scan scan = random.nextInt(4) == 0 ? file.scan().as(table.schema(Domain::wider)) : file.scan();
                check(random, table, scan);
            }
        }
    }

    private static void check(Random random, RandomTable table, Scan all) throws IOException {
        RandomFilter filter = RandomFilter.of(random, table.domains);
        List<Map<String, Object>> expected =
                table.rows.stream().filter(filter::matches).toList();
        Scan scan = random.nextBoolean()
                ? all.where(filter.filter())
                : all.where(filter.filter().toString());
        String where = filter.filter() + " on " + all.schema();
        if (random.nextInt(3) == 0) {
            int offset = random.nextInt(expected.size() + 2);
            scan = scan.offset(offset);
            expected = expected.stream().skip(offset).toList();
            where += " offset " + offset;
        }
        if (random.nextInt(3) == 0) {
            int limit = random.nextInt(expected.size() + 2);
            scan = scan.limit(limit);
            expected = expected.stream().limit(limit).toList();
            where += " limit " + limit;
        }
        List<String> names = new ArrayList<>(List.of("id", "a", "b", "c", "s"));
        Collections.shuffle(names, random);
        List<String> selected = names.subList(0, 1 + random.nextInt(5));

        assertThat(scan.count()).as(where).isEqualTo(expected.size());
        int row = 0;
        try (BatchReader batches = scan.select(selected.toArray(String[]::new)).batches()) {
            for (Batch batch : batches) {
                assertThat(row + batch.rowCount()).as(where).isLessThanOrEqualTo(expected.size());
                for (int i = 0; i < batch.rowCount(); i++) {
                    Map<String, Object> wanted = new TreeMap<>(expected.get(row++));
                    wanted.keySet().retainAll(selected);
                    assertThat(plain(Values.row(batch, i)))
                            .as("row %d of %s", row, where)
                            .isEqualTo(plain(wanted));
                }
            }
        }
        assertThat(row).as(where).isEqualTo(expected.size());
    }

    /** A form in which equal values are equal, also after widening. */
    static Object plain(Object value) {
        if (value instanceof Map<?, ?> struct) {
            Map<Object, Object> plain = new TreeMap<>();
            struct.forEach((name, field) -> plain.put(name, plain(field)));
            return plain;
        } else if (value instanceof Number && !(value instanceof Float || value instanceof Double)) {
            return new BigDecimal(value.toString()).stripTrailingZeros();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
    }
}

package dev.inlay.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.dataset.input.Input;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.Values;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text that is long enough for many blocks, each of which is converted in many steps. */
class BlocksTest {
    private static final int RECORDS = 30_000;

    /** Two lines a record, with escapes that the parser removes from the block. */
    private static final String NOTES =
            "n,note\r\n" + ("1.5,\"\"\"a\"\"" + "b".repeat(80) + "\"\"\n\"\r\n").repeat(RECORDS);

    private static BatchSource csv(String text, TextOptions options) {
        return Csv.source(Input.of("in", new ByteArrayInputStream(text.getBytes(UTF_8))), options);
    }

    private static List<List<Object>> rows(BatchSource source) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        source.forEachBatch(batch -> addRows(batch, rows));
        return rows;
    }

    private static void addRows(Batch batch, List<List<Object>> rows) {
        for (int row = 0; row < batch.rowCount(); row++) {
            rows.add(new ArrayList<>(Values.row(batch, row).values()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\n\r", "\n\r\u000b\u000ca\u008a\u008d"})
    void lineEndsAreCountedAsTheJdkDoes(String alphabet) {
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(4000), 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
            byte[] bytes = (text + "\n").getBytes(ISO_8859_1);
            assertThat(Ascii.countLines(bytes, text.length()))
                    .isEqualTo((text + "x").lines().count() - 1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 16})
    void messagesAndNotesNameTheirLineOnAnyNumberOfThreads(int threads) throws IOException {
        TextOptions options = TextOptions.defaults().withThreads(threads);
        String line = "line " + (2 * RECORDS + 2);

        assertThatThrownBy(() -> rows(csv(NOTES + "1,\"open", options))).hasMessageContaining(line + ": a quote");
        assertThatThrownBy(() -> rows(csv(NOTES + "1\n", options))).hasMessageContaining(line + " has 1 field");
        assertThatThrownBy(() -> rows(csv(NOTES + "x,y\n", options.withType("n", Type.float64()))))
                .hasMessageContaining(line + ":");

        BatchSource source = csv(NOTES + "1.5e-30,y\n" + "2.5e-30,z\n".repeat(100_000), options);
        source.forEachBatch(batch -> {});
        assertThat(source.notes()).singleElement().asString().contains(line + " ");
    }

    @Test
    void aBlockEndsBeforeARecordThatFillsMostOfIt() throws IOException {
        String lines = "x\n".repeat(BlockReader.BYTES / 3);
        assertThat(rows(csv("a,b\n" + ("1,\"" + lines + "\"\n").repeat(4), TextOptions.defaults())))
                .hasSize(4)
                .containsOnly(List.of(1L, lines));
    }

    @Test
    void theFirstFaultOfABlockIsThatOfItsFirstFaultyColumn() {
        TextOptions options = TextOptions.defaults().withType("a", Type.int64()).withType("b", Type.int64());
        assertThatThrownBy(() -> rows(csv("a,b\n1,x\n" + "1,2\n".repeat(1000) + "y,2\n", options)))
                .hasMessageContainingAll("line 1003", "'y'");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyValueStaysInItsRow(boolean uneven) throws IOException {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder("n,price,x,day,ok,name\n");
        List<List<Object>> expected = new ArrayList<>();
        for (int row = 0; row < RECORDS; row++) {
            Object[] values = {
                random.nextLong() >> random.nextInt(64),
                BigDecimal.valueOf(random.nextInt() >> random.nextInt(32), 2),
                (random.nextInt(2_000_000) - 1_000_000) / 1000.0,
                LocalDate.ofEpochDay(random.nextInt(30_000)),
                random.nextBoolean(),
                "name " + row
            };
            values[1 + random.nextInt(values.length - 1)] = null;
            int width = uneven && random.nextInt(100) == 0 ? 1 + random.nextInt(values.length) : values.length;
            Arrays.fill(values, width, values.length, null);
            for (int i = 0; i < width; i++) {
                String padding = i < 4 && random.nextInt(20) == 0 ? " " : "";
                text.append(i == 0 ? "" : ",").append(values[i] == null ? "" : values[i] + padding);
            }
            text.append(uneven && random.nextInt(100) == 0 ? "\n\n" : "\n");
            expected.add(Arrays.asList(values));
        }
        assertThat(rows(csv(text.toString(), TextOptions.defaults().withRaggedRows(uneven))))
                .isEqualTo(expected);
    }

    @Test
    void batchesArePreparedAheadAndDeliveredInOrderOnTheCallingThread() throws IOException {
        StringBuilder text = new StringBuilder("n,pad\n");
        for (int row = 0; row < RECORDS; row++) {
            text.append(row).append(',').append("p".repeat(100)).append('\n');
        }
        Thread caller = Thread.currentThread();
        List<List<Object>> rows = new ArrayList<>();
        csv(text.toString(), TextOptions.defaults().withThreads(4)).forEachBatch(new BatchSink() {
            @Override
            public void accept(Batch batch) {
                throw new AssertionError("The batch was not prepared");
            }

            @Override
            public Delivery prepare(Batch batch) {
                return () -> {
                    assertThat(Thread.currentThread()).isSameAs(caller);
                    addRows(batch, rows);
                };
            }
        });
        assertThat(rows).hasSize(RECORDS).extracting(row -> (Long) row.get(0)).isSorted();
    }
}

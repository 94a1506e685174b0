package dev.inlay.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.IntVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TableTest {
    @Test
    void tablesAlignWideCharactersAndDisarmControls() throws IOException {
        Schema schema = Schema.of(Field.optional("a\033b", Type.string()), Field.required("n", Type.int32()));
        Batch batch =
                Batch.of(schema, BinaryVector.ofStrings("東京", "x\ny", "\u202Eab", null), IntVector.of(1, 20, 300, 4));
        assertThat(print(batch).lines())
                .containsExactly(
                        "a\\u001bb    n",
                        "--------  ---",
                        "東京        1",
                        "x\\ny       20",
                        "\\u202eab  300",
                        "null        4");
    }

    @Test
    void tablesShortenTextButNoNumber() throws IOException {
        assertThat(print(Type.string(), BinaryVector.ofStrings("x".repeat(1000))))
                .endsWith("\n" + "x".repeat(59) + "…\n");
        BigInteger wide = BigInteger.TEN.pow(70);
        assertThat(print(Type.decimal(76, 0), BinaryVector.of(new byte[][] {wide.toByteArray()})))
                .contains(wide.toString());
    }

    @Test
    void tablesPrintBeforeTheLastRowIsRead() {
        Batch ids = Batch.of(
                Schema.of(Field.required("id", Type.int32())),
                IntVector.of(IntStream.range(0, 5000).toArray()));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        assertThatThrownBy(() -> Table.print(new OneBatch(ids, true), out)).hasMessage("broken");
        assertThat(out.toString(UTF_8)).contains("\n4999\n");
    }

    private record OneBatch(Batch batch, boolean thenFails) implements BatchSource {
        @Override
        public Schema schema() {
            return batch.schema();
        }

        @Override
        public void forEachBatch(BatchSink sink) throws IOException {
            sink.accept(batch);
            if (thenFails) {
                throw new IOException("broken");
            }
        }
    }

    private static String print(Type type, ColumnVector vector) throws IOException {
        return print(Batch.of(Schema.of(Field.optional("v", type)), vector));
    }

    private static String print(Batch batch) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Table.print(new OneBatch(batch, false), out);
        return out.toString(UTF_8);
    }
}

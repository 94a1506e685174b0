package dev.inlay.test.fuzz;

import static dev.inlay.filter.Filter.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.LimitExceededException;
import dev.inlay.SchemaException;
import dev.inlay.filter.Filter;
import dev.inlay.format.thrift.CompactWriter;
import dev.inlay.format.thrift.WireType;
import dev.inlay.io.InputFile;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.RowCursor;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanSplit;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Schemas and filters as deep as they can be fit a thread's stack, and deeper ones meet a limit. */
class DepthTest {
    /** The default on x86-64. */
    private static final int STACK_BYTES = 1 << 20;

    private static final ReadOptions UNLIMITED = ReadOptions.defaults()
            .withThreads(1)
            .withMaxDepth(Integer.MAX_VALUE)
            .withMaxFilterDepth(Integer.MAX_VALUE);
    private static final Schema FLAT = Schema.parse("message m { required int32 a; required int32 b; }");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theDeepestSchemaIsWrittenReadPrintedAndSerialized(boolean lists) throws Exception {
        Type type = Type.int32();
        Object value = 7;
        for (int depth = 1; depth < Schema.MAX_DEPTH; depth++) {
            type = lists ? Type.list(type) : Type.struct(Field.optional("a", type));
            value = lists ? List.of(value) : Map.of("a", value);
        }
        Schema schema = Schema.of(Field.optional("a", type));
        Map<String, Object> row = Map.of("a", value);
        byte[] file = onUsualStack(() -> write(schema, row));
        assertThatThrownBy(() -> ParquetReader.open(InputFile.of(file)))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("withMaxDepth");
        assertThat(onUsualStack(() -> {
                    ParquetReader reader = ParquetReader.open(InputFile.of(file), UNLIMITED);
                    try (RowCursor rows = reader.scan().as(schema).rows()) {
                        return rows.next()
                                && rows.toMap().equals(row)
                                && reader.schema().hashCode() == schema.hashCode()
                                && serialized(reader.schema()).equals(schema)
                                && schema.field(0).toString().contains("int32");
                    }
                }))
                .isTrue();
        assertThatThrownBy(() -> Schema.of(Field.optional("b", Type.struct(schema.field(0)))))
                .isInstanceOf(LimitExceededException.class);
    }

    @Test
    void noOptionLetsAFooterOverflowTheStack() throws IOException {
        int depth = 50_000;
        CompactWriter footer = new CompactWriter().list(2, WireType.STRUCT, depth);
        for (int i = 0; i < depth; i++) {
            footer.begin().i32(3, 0).string(4, "g").i32(5, 1).end();
        }
        byte[] file = new SoundFile(write(FLAT, Map.of("a", 1, "b", 1))).withEnd(new byte[0], footer.finish());
        assertThatThrownBy(() -> ParquetReader.open(InputFile.of(file), UNLIMITED))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("the most that Inlay takes");
    }

    @Test
    void aFilterPastTheLimitNamesTheOptionThatLetsItRunAndTravel() throws Exception {
        Filter nested = col("a").eq(1);
        for (int depth = 0; depth < Filter.MAX_DEPTH; depth++) {
            nested = depth % 2 == 0 ? nested.and(col("b").ne(depth + 5)) : nested.or(col("a").eq(depth + 5));
        }
        Filter deepest = nested;
        InputFile file = InputFile.of(write(FLAT, Map.of("a", 1, "b", 1)));
        assertThatThrownBy(() -> ParquetReader.open(file).scan().where(deepest.toString()))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContainingAll("512 deep", "128", "withMaxFilterDepth");
        assertThat(onUsualStack(() -> {
                    Scan scan = ParquetReader.open(file, UNLIMITED).scan().where(deepest.toString());
                    ScanSplit split = (ScanSplit) serialized(scan.splits().get(0));
                    return split.scan(name -> file, ReadOptions.defaults().withPruning(false))
                            .count();
                }))
                .isOne();
    }

    @Test
    void anEndlessNameGetsNoSuggestion() {
        String name = "a".repeat(1_000_000);
        assertThatThrownBy(() -> Schema.of(Field.required(name, Type.int32())).indexOf(name + "b"))
                .isInstanceOf(SchemaException.class)
                .satisfies(
                        e -> assertThat(e.getMessage().contains("did you mean")).isFalse());
    }

    private static <T> T onUsualStack(Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(null, task, "usual stack", STACK_BYTES).start();
        return task.get();
    }

    private static byte[] write(Schema schema, Map<String, Object> row) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (RowWriter out = ParquetWriter.to(bytes).rows(schema)) {
            out.write(row);
            out.commit();
        }
        return bytes.toByteArray();
    }

    private static Object serialized(Object value) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }
}

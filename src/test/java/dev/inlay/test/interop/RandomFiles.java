package dev.inlay.test.interop;

import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;

/** The files of the round trips, for tests in other packages. The first column, {@code row}, is the row's number. */
public final class RandomFiles {
    public static final List<PrimitiveType> PRIMITIVES = RandomSchema.PRIMITIVES;

    private RandomFiles() {}

    public static Schema schema(Random random, int maxDepth) {
        return RandomSchema.of(random, PRIMITIVES, maxDepth);
    }

    /** Random values, written with random options after {@code adjust} has seen them. */
    public static byte[] write(Random random, Schema schema, int rowCount, UnaryOperator<WriteOptions> adjust) {
        Table table = Table.random(random, schema, rowCount);
        WriteOptions options = adjust.apply(RandomWrite.options(random, table).withThreads(1));
        try {
            return RandomWrite.write(random, table, options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

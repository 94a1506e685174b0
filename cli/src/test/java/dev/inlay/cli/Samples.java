package dev.inlay.cli;

import dev.inlay.codec.Compression;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;

/** Small files for the commands to work on. */
public final class Samples {
    public static final Schema SCHEMA =
            Schema.of(Field.required("id", Type.int64()), Field.optional("name", Type.string()));

    /** Values lie in the file as they are, in row groups of 100 rows and pages of 25. */
    public static final WriteOptions PLAIN = WriteOptions.defaults()
            .withCompression(Compression.NONE)
            .withDictionaryBytes(0)
            .withRowGroupRows(100)
            .withPageRows(25);

    private Samples() {}

    /** The ids from {@code from} up to {@code to}, each named by its last digit: null for 0, else n1 to n9. */
    public static Path people(Path file, long from, long to, WriteOptions options) throws IOException {
        long[] ids = LongStream.range(from, to).toArray();
        String[] names = LongStream.of(ids)
                .mapToObj(id -> id % 10 == 0 ? null : "n" + id % 10)
                .toArray(String[]::new);
        return write(file, Batch.of(SCHEMA, LongVector.of(ids), BinaryVector.ofStrings(names)), options);
    }

    public static Path write(Path file, Batch batch, WriteOptions options) throws IOException {
        Files.createDirectories(file.getParent());
        try (BatchWriter out = ParquetWriter.to(file, options).batches(batch.schema())) {
            out.write(batch);
            out.commit();
        }
        return file;
    }
}

package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.EncodingPolicy;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.nio.file.Path;

/** Inlay's batch writer, through the public API. */
public final class InlayWriter {
    public static final WriteOptions FAST = WriteOptions.defaults().withEncodingPolicy(EncodingPolicy.FAST);

    private InlayWriter() {}

    /** With default options. */
    public static Operation write(Schema schema, Iterable<Batch> batches, Path file) {
        return new FileWrite(file, schema, action(schema, batches, file, WriteOptions.defaults()));
    }

    public static FileWrite.Action action(Schema schema, Iterable<Batch> batches, Path file, WriteOptions options) {
        return () -> {
            try (BatchWriter out = ParquetWriter.to(file, options).batches(schema)) {
                for (Batch batch : batches) {
                    out.write(batch);
                }
                out.commit();
            }
        };
    }
}

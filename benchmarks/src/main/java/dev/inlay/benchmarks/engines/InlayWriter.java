package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import java.nio.file.Path;

/** Inlay's batch writer, through the public API with default options. */
public final class InlayWriter {
    private InlayWriter() {}

    public static Operation write(Schema schema, Iterable<Batch> batches, Path file) {
        return new FileWrite(file, schema, () -> {
            try (BatchWriter out = ParquetWriter.to(file).batches(schema)) {
                for (Batch batch : batches) {
                    out.write(batch);
                }
                out.commit();
            }
        });
    }
}

package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.nio.file.Path;
import java.util.List;

/** An engine that writes. */
public interface Writer {
    /** Puts the batches into the engine's own form. Each run writes it with ZSTD 3 and default options. */
    Operation write(Schema schema, List<Batch> batches, Path file) throws Exception;
}

package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.tables.Table;
import java.nio.file.Path;

/** An engine that writes. */
public interface Writer {
    /** Loads the table into memory in the engine's own form. Each run writes it with ZSTD 3 and default options. */
    Operation write(Table table, Path file) throws Exception;
}

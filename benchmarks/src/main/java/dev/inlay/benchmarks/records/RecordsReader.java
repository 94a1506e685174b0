package dev.inlay.benchmarks.records;

import dev.inlay.benchmarks.cases.Operation;
import java.nio.file.Path;

/** An engine that builds every record of a file and hands it to a {@link Sink}. */
public interface RecordsReader {
    Operation read(Path file, Class<? extends Summed> type);
}

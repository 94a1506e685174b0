package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Operation;
import java.nio.file.Path;

/** An engine that reads. The JVM reports as many processors as the case has cores. */
public interface Reader {
    /** Each run opens the file anew and keeps nothing of it. */
    Operation read(Path file, Query query) throws Exception;
}

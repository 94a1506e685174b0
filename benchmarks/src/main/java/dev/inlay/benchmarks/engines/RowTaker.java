package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Checksum;
import java.nio.file.Path;

/** An open file, from which an engine takes rows by their numbers. It may keep whatever it has learnt of the file. */
public interface RowTaker {
    /** An engine that takes rows. */
    interface Opener {
        RowTaker open(Path file, Query query) throws Exception;
    }

    /** The checksum of these rows, which ascend and do not repeat. */
    Checksum take(long[] rows) throws Exception;

    void close() throws Exception;
}

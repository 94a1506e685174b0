package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.internal.Workers;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.Footer;
import java.io.IOException;

/** The values behind {@code ReadOptions}, which sets them on a fresh copy and never again. */
public final class Settings {
    public Workers workers = Workers.allCores();
    public MemoryBudget budget = MemoryBudget.shared();
    public int batchRows = 4096;
    public boolean pruning = true;
    public boolean checksums = true;
    public int maxFooterBytes = Footer.DEFAULT_MAX_BYTES;
    public int maxDepth = Footer.DEFAULT_MAX_DEPTH;

    public Settings() {}

    public Settings(Settings other) {
        workers = other.workers;
        budget = other.budget;
        batchRows = other.batchRows;
        pruning = other.pruning;
        checksums = other.checksums;
        maxFooterBytes = other.maxFooterBytes;
        maxDepth = other.maxDepth;
    }

    public FileMetadata readFooter(InputFile file, MemoryBudget.Account memory) throws IOException {
        return Footer.read(file, maxFooterBytes, maxDepth, null, memory);
    }
}

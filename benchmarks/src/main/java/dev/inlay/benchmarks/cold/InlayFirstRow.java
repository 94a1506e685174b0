package dev.inlay.benchmarks.cold;

import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import java.io.IOException;
import java.nio.file.Path;

/** Inlay's first batch. */
public final class InlayFirstRow {
    private InlayFirstRow() {}

    public static void main(String[] arguments) throws IOException {
        try (ParquetReader file = ParquetReader.open(Path.of(arguments[0]));
                BatchReader batches = file.scan().batches()) {
            System.out.println(batches.iterator().next().longs(1).get(0));
        }
    }
}

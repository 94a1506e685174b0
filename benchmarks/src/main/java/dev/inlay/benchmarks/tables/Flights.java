package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.optional;

import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Real flights within the United States in 2001, from the Bureau of Transportation Statistics by way of vega-datasets.
 * After the last, they start again.
 */
final class Flights implements Generator {
    static final String PACKAGE = "vega-datasets";

    /** Polars wrote this file. It has no nulls. */
    static final Path FILE = NpmPackages.FOLDER.resolve(PACKAGE).resolve("data/flights-3m.parquet");

    static final Schema SCHEMA = Schema.of(
            optional("date", Type.localTimestamp(TimeUnit.MICROS)),
            optional("delay", Type.int64()),
            optional("distance", Type.int64()),
            optional("origin", Type.string()),
            optional("destination", Type.string()));

    private final Deque<Batch> batches = new ArrayDeque<>();
    private int next;

    Flights() {
        try (ParquetReader reader = ParquetReader.open(FILE)) {
            reader.scan().forEachBatch(batch -> batches.add(batch.copy()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void addRow(long index, RowFiller row) {
        Batch batch = batches.element();
        row.integer(batch.longs(0).get(next))
                .integer(batch.longs(1).get(next))
                .integer(batch.longs(2).get(next))
                .string(batch.binaries(3).string(next))
                .string(batch.binaries(4).string(next));
        if (++next == batch.rowCount()) {
            batches.add(batches.remove());
            next = 0;
        }
    }
}

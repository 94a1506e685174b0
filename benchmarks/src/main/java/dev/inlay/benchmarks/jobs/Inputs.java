package dev.inlay.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.engines.DuckDb;
import dev.inlay.benchmarks.engines.InlayWriter;
import dev.inlay.benchmarks.engines.Polars;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** The folder of generated inputs. An entry appears whole or not at all, so several runs can share the folder. */
public record Inputs(Path folder) {
    /** Makes a file or a folder. */
    public interface Maker {
        void make(Path path) throws Exception;
    }

    /** Makes an entry unless it is there. Its name must change when its contents would. */
    public Path cached(String name, Maker maker) throws Exception {
        Path path = folder.resolve(name);
        if (!Files.exists(path)) {
            Files.createDirectories(folder);
            Path partial = scratch(name);
            maker.make(partial);
            Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
        }
        return path;
    }

    /** A path for output, which no other process uses. Whoever fills it deletes it. */
    public Path scratch(String name) {
        return folder.resolve("scratch-" + ProcessHandle.current().pid() + "-" + name);
    }

    /** Where a table lies once {@link #make} or {@link #checksum} has been called for it. */
    public Path path(Table table, FileLayout layout) {
        return folder.resolve(table + layout.fileSuffix());
    }

    public Path make(Table table, FileLayout layout) throws Exception {
        return cached(path(table, layout).getFileName().toString(), file -> {
            System.err.println("Generating " + path(table, layout));
            if (layout == FileLayout.DUCKDB) {
                DuckDb.rewrite(make(table, FileLayout.ZSTD), file);
            } else if (layout == FileLayout.POLARS && table.equals(Table.FLIGHTS)) {
                Files.copy(Table.FLIGHTS_BY_POLARS, file);
            } else if (layout == FileLayout.POLARS) {
                Polars.rewrite(make(table, FileLayout.DUCKDB), file);
            } else if (layout == FileLayout.FAST) {
                InlayWriter.action(table.schema(), load(table), file, InlayWriter.FAST)
                        .write();
            } else {
                ParquetJavaLayouts.write(table, layout, file);
            }
        });
    }

    /** The batches that the table makes, without dictionaries too, but read from its file, which is far quicker. */
    public List<Batch> load(Table table) throws Exception {
        List<Batch> loaded = new ArrayList<>();
        BatchBuilder builder = new BatchBuilder(table.schema());
        try (ParquetReader file = ParquetReader.open(make(table, FileLayout.ZSTD));
                BatchReader batches = file.scan().batches()) {
            long left = table.rows();
            for (Batch batch : batches) {
                for (int from = 0; from < batch.rowCount(); ) {
                    int count = Math.min(batch.rowCount() - from, table.batchRows() - builder.rowCount());
                    builder.appendRows(batch, from, from + count);
                    from += count;
                    left -= count;
                    if (left == 0 || builder.rowCount() == table.batchRows()) {
                        loaded.add(builder.build().copy());
                        builder.clear();
                    }
                }
            }
        }
        return loaded;
    }

    /** Makes a table's file, and returns DuckDB's answer to a query on it, which is kept beside the file. */
    public Checksum checksum(Table table, FileLayout layout, Query query) throws Exception {
        Path file = make(table, layout);
        UUID key = UUID.nameUUIDFromBytes(query.toString().getBytes(UTF_8));
        Path answer = cached(file.getFileName() + "." + key + ".checksum", path -> {
            Checksum sum = DuckDb.checksum(file, query);
            Files.writeString(path, sum.rows() + " " + sum.integers() + " " + sum.reals());
        });
        String[] parts = Files.readString(answer).split(" ", -1);
        return new Checksum(Long.parseLong(parts[0]), Long.parseLong(parts[1]), Double.parseDouble(parts[2]));
    }
}

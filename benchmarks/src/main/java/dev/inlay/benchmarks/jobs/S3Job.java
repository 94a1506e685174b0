package dev.inlay.benchmarks.jobs;

import static dev.inlay.benchmarks.engines.DuckDb.quote;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.DuckDb;
import dev.inlay.benchmarks.engines.Polars;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.S3Readers;
import dev.inlay.benchmarks.engines.SlowS3Server;
import dev.inlay.benchmarks.tables.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Reads from S3 on loopback, with 30 ms added to each request. The size in the report is what one run fetched. */
final class S3Job {
    private static final Duration DELAY = Duration.ofMillis(30);
    private static final int SMALL_FILES = 1000;
    private static final Table IN_SMALL_FILES = Table.LINEITEM.withRows(1_000_000);

    private S3Job() {}

    static List<Case> cases(Inputs inputs) {
        Query all = Query.all(Table.LINEITEM.schema());
        List<Case> cases = new ArrayList<>();
        for (FileLayout layout : List.of(FileLayout.ZSTD, FileLayout.DUCKDB)) {
            cases.add(ofFile("whole", inputs, layout, all));
            cases.add(ofFile("onekey", inputs, layout, FilterJob.LOOKUP));
        }
        Callable<Checksum> prepare = () -> {
            smallFiles(inputs);
            return inputs.checksum(IN_SMALL_FILES, FileLayout.ZSTD, all);
        };
        cases.add(Case.of("s3/thousand", 2, prepare, contenders(() -> smallFiles(inputs), all, true)));
        return cases;
    }

    private static Case ofFile(String name, Inputs inputs, FileLayout layout, Query query) {
        return Case.of(
                "s3/" + name + "/" + layout,
                2,
                () -> inputs.checksum(Table.LINEITEM, layout, query),
                contenders(() -> inputs.path(Table.LINEITEM, layout), query, false));
    }

    private static List<Contender> contenders(Callable<Path> served, Query query, boolean manyFiles) {
        List<Contender> contenders = new ArrayList<>();
        contenders.add(Contender.inlay(() -> serve(served.call(), S3Readers::inlay, query)));
        if (Polars.isInstalled()) {
            if (!manyFiles) {
                // Untuned, Polars looks ahead by the number of cores, which is far too little for so many files.
                contenders.add(Contender.peer(Contender.POLARS, () -> serve(served.call(), S3Readers::polars, query)));
            }
            contenders.add(Contender.peer(
                    Contender.POLARS + "-tuned", () -> serve(served.call(), S3Readers::tunedPolars, query)));
        }
        return contenders;
    }

    /** DuckDB writes a folder for each file, from which they move into one. */
    private static Path smallFiles(Inputs inputs) throws Exception {
        Path whole = inputs.make(IN_SMALL_FILES, FileLayout.ZSTD);
        return inputs.cached(IN_SMALL_FILES + "-in-" + SMALL_FILES, folder -> {
            try (Connection duck = DuckDb.connect()) {
                DuckDb.execute(
                        duck,
                        "COPY (SELECT * EXCLUDE (file_row_number), file_row_number * " + SMALL_FILES + " // "
                                + IN_SMALL_FILES.rows() + " AS n FROM read_parquet(" + quote(whole)
                                + ", file_row_number = true)) TO " + quote(folder)
                                + " (FORMAT parquet, COMPRESSION zstd, PARTITION_BY (n))");
            }
            for (int n = 0; n < SMALL_FILES; n++) {
                Path own = folder.resolve("n=" + n);
                Files.move(own.resolve("data_0.parquet"), folder.resolve((SMALL_FILES + n) + ".parquet"));
                Files.delete(own);
            }
        });
    }

    /** Each contender has a server of its own, on the same cores. */
    private static Operation serve(Path served, S3Readers.Engine engine, Query query) throws Exception {
        SlowS3Server server = new SlowS3Server(served, DELAY);
        String uri =
                "s3://" + SlowS3Server.BUCKET + "/" + served.getFileName() + (Files.isDirectory(served) ? "/" : "");
        Operation read = engine.read(server.endpoint(), uri, query);
        return new Operation() {
            private long fetched;

            @Override
            public Checksum run() throws Exception {
                long before = server.bytesSent();
                Checksum checksum = read.run();
                fetched = server.bytesSent() - before;
                return checksum;
            }

            @Override
            public Checksum outcome(Checksum returned) throws Exception {
                return read.outcome(returned);
            }

            @Override
            public long bytesWritten() {
                return fetched;
            }

            @Override
            public void close() throws Exception {
                try (server) {
                    read.close();
                }
            }
        };
    }
}

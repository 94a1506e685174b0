package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Measure;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.engines.InlayWriter;
import dev.inlay.benchmarks.engines.ParquetJavaReader;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.writer.EncodingPolicy;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The size of Inlay's file, with each encoding policy, beside parquet-java's with ZSTD, and for FAST also Snappy. */
final class SizeJob {
    private SizeJob() {}

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        WriteOptions modern = WriteOptions.defaults().withEncodingPolicy(EncodingPolicy.MODERN);
        for (Family family : Family.values()) {
            family.tables()
                    .forEach(table -> cases.add(size(inputs, "default", WriteOptions.defaults(), family, table)));
            family.tables().forEach(table -> cases.add(size(inputs, "modern", modern, family, table)));
            family.tables().forEach(table -> cases.add(size(inputs, "fast", InlayWriter.FAST, family, table)));
        }
        return cases;
    }

    private static Case size(Inputs inputs, String policy, WriteOptions options, Family family, Table table) {
        Query query = Query.all(table.schema());
        Path file = inputs.scratch(table + ".parquet");
        // DuckDB does not read all of the modern encodings.
        Contender inlay = Contender.inlay(() -> new FileWrite(
                file,
                InlayWriter.action(table.schema(), inputs.load(table), file, options),
                () -> ParquetJavaReader.scan(file, query)));
        Callable<Checksum> prepare = () -> inputs.checksum(table, FileLayout.ZSTD, query);
        List<Contender> contenders =
                new ArrayList<>(List.of(inlay, written("parquet-java", inputs, table, FileLayout.ZSTD)));
        if (options.encodingPolicy() == EncodingPolicy.FAST) {
            contenders.add(written("parquet-java@snappy", inputs, table, FileLayout.SNAPPY));
        }
        String name = "size/" + policy + "/";
        return Case.of(name + family + "/" + table.name(), 2, prepare, contenders)
                .measuring(Measure.SIZE)
                .groupedIn(name + family, name + "all");
    }

    /** Stands for a file that is among the inputs. */
    private static Contender written(String name, Inputs inputs, Table table, FileLayout layout) {
        return Contender.peer(name, () -> new Operation() {
            @Override
            public Checksum run() throws Exception {
                return inputs.checksum(table, layout, Query.all(table.schema()));
            }

            @Override
            public long bytesWritten() throws IOException {
                return Files.size(inputs.path(table, layout));
            }
        });
    }
}

package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.rows.InlayRows;
import dev.inlay.benchmarks.rows.ParquetJavaRowReader;
import dev.inlay.benchmarks.rows.ParquetJavaRowWriter;
import dev.inlay.benchmarks.rows.TextRows;
import dev.inlay.benchmarks.tables.Shapes;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Reads and writes one row at a time, with getters and setters. */
final class RowsJob {
    private RowsJob() {}

    private interface RowWrite {
        void write(Schema schema, List<TextRows> batches, Path file) throws IOException;
    }

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        for (int cores = 1; cores <= 2; cores++) {
            for (Table table : List.of(Table.SAMPLES, Shapes.IDENTIFIERS, Shapes.SPARSE, Shapes.LISTS, Shapes.MAPS)) {
                Path file = inputs.path(table, FileLayout.ZSTD);
                cases.add(of(
                        inputs,
                        "read",
                        table,
                        cores,
                        List.of(
                                Contender.inlay(() -> () -> InlayRows.read(file, table.schema())),
                                Peers.jdk25Reader("hardwood", "HardwoodRows", file, Query.all(table.schema())),
                                Contender.peer("parquet-java", () -> () -> ParquetJavaRowReader.read(file)))));
            }
            for (Table table : List.of(Table.SAMPLES, Shapes.IDENTIFIERS, Shapes.SPARSE)) {
                cases.add(of(
                        inputs,
                        "write",
                        table,
                        cores,
                        List.of(
                                Contender.inlay(() -> writing(inputs, table, InlayRows::write)),
                                Contender.peer(
                                        "parquet-java", () -> writing(inputs, table, ParquetJavaRowWriter::write)))));
            }
        }
        return cases;
    }

    private static Case of(Inputs inputs, String verb, Table table, int cores, List<Contender> contenders) {
        Callable<Checksum> prepare = () -> inputs.checksum(table, FileLayout.ZSTD, Query.all(table.schema()));
        return Case.of("rows/" + verb + "/" + table.name(), cores, prepare, contenders)
                .groupedIn("rows/" + verb);
    }

    private static Operation writing(Inputs inputs, Table table, RowWrite writer) throws Exception {
        List<TextRows> batches = inputs.load(table).stream().map(TextRows::of).toList();
        Path file = inputs.scratch(table + ".parquet");
        return new FileWrite(file, table.schema(), () -> writer.write(table.schema(), batches, file));
    }
}

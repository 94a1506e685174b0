package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.AvroEvents;
import dev.inlay.benchmarks.engines.CsvEvents;
import dev.inlay.benchmarks.engines.EventQuery;
import dev.inlay.benchmarks.engines.InlayReader;
import dev.inlay.benchmarks.engines.InlayWriter;
import dev.inlay.benchmarks.engines.OrcEvents;
import dev.inlay.benchmarks.tables.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.Callable;

/** One query over the events table in four formats. It runs on one core, since only Inlay's reader would use more. */
final class FormatJob {
    private static final Table EVENTS = Table.EVENTS;

    private final Inputs inputs;

    private FormatJob(Inputs inputs) {
        this.inputs = inputs;
    }

    static List<Case> cases(Inputs inputs) {
        FormatJob job = new FormatJob(inputs);
        return List.of(
                job.query("year", new EventQuery("purchase", LocalDate.of(2024, 1, 1), LocalDate.of(2024, 12, 31))),
                job.query("month", new EventQuery("purchase", LocalDate.of(2024, 6, 1), LocalDate.of(2024, 6, 30))));
    }

    private Case query(String name, EventQuery query) {
        Callable<Checksum> prepare = () -> {
            List<Path> unused = List.of(parquet(), orc(), avro(), ConvertJob.csv(inputs, EVENTS));
            return inputs.checksum(EVENTS, FileLayout.ZSTD, query.toQuery());
        };
        return Case.of(
                "formats/" + name,
                1,
                prepare,
                List.of(
                        Contender.inlay(() -> reading(parquet(), file -> InlayReader.read(file, query.toQuery()))),
                        Contender.peer("orc", () -> {
                            OrcEvents orc = new OrcEvents();
                            return reading(orc(), file -> orc.read(file, query));
                        }),
                        Contender.peer("avro", () -> reading(avro(), file -> AvroEvents.read(file, query))),
                        Contender.peer(
                                "fastcsv",
                                () -> reading(ConvertJob.csv(inputs, EVENTS), file -> CsvEvents.read(file, query)))));
    }

    private Path parquet() throws Exception {
        return inputs.cached(
                EVENTS + "-inlay.parquet",
                file -> InlayWriter.write(EVENTS.schema(), EVENTS, file).run());
    }

    private Path orc() throws Exception {
        return inputs.cached(EVENTS + ".orc", file -> new OrcEvents().write(EVENTS, file));
    }

    private Path avro() throws Exception {
        return inputs.cached(EVENTS + ".avro", file -> AvroEvents.write(EVENTS, file));
    }

    private interface Answer {
        Checksum from(Path file) throws Exception;
    }

    /** The table shows the size of the file that is read. */
    private static Operation reading(Path file, Answer answer) {
        return new Operation() {
            @Override
            public Checksum run() throws Exception {
                return answer.from(file);
            }

            @Override
            public long bytesWritten() throws Exception {
                return Files.size(file);
            }
        };
    }
}

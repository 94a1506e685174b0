package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.engines.FolderWrite;
import dev.inlay.benchmarks.records.Summed;
import dev.inlay.concurrent.IoThreads;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.RecordSink;
import dev.inlay.record.RecordType;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RecordWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Writes the rows of a {@link RecordsJob} through a sink from four threads, beside one thread with a record writer. */
record SinkJob<T extends Summed>(RecordsJob<T> job) {
    private static final int THREADS = 4;

    static List<Case> cases(Inputs inputs) {
        return List.of(
                new SinkJob<>(RecordsJob.flat(inputs)).write(), new SinkJob<>(RecordsJob.nested(inputs)).write());
    }

    private Case write() {
        List<Contender> contenders =
                List.of(Contender.inlay(this::sink), new Contender("plain", Role.BASELINE, this::plainWriter));
        return Case.of("sink/" + job.name(), 2, job::prepare, contenders);
    }

    /** The files are judged by what parquet-avro reads from them. */
    private Operation sink() {
        List<T> records = job.records().get();
        Path folder = job.inputs().scratch("sink-" + job.name());
        return new FolderWrite(folder, RecordType.of(job.type()).schema(), () -> fill(folder, records)) {
            @Override
            public Checksum outcome(Checksum returned) throws IOException {
                List<Checksum> parts = new ArrayList<>();
                for (Path file : tree(folder)) {
                    if (file.toString().endsWith(".parquet")) {
                        parts.add(job.readWithAvro(file));
                    }
                }
                return Checksum.sum(parts);
            }
        };
    }

    private void fill(Path folder, List<T> records) throws IOException {
        try (RecordSink<T> sink = DatasetWriter.to(folder).sink(job.type(), 128 << 20, Duration.ofMinutes(5))) {
            IoThreads.upTo(THREADS).forEach(THREADS, part -> {
                for (T record :
                        records.subList(records.size() * part / THREADS, records.size() * (part + 1) / THREADS)) {
                    sink.write(record);
                }
            });
        }
    }

    private Operation plainWriter() {
        List<T> records = job.records().get();
        Path file = job.inputs().scratch(job.name() + ".parquet");
        FileWrite.Action write = () -> {
            try (RecordWriter<T> out = ParquetWriter.to(file).records(job.type())) {
                for (T record : records) {
                    out.write(record);
                }
                out.commit();
            }
        };
        return new FileWrite(file, write, () -> job.readWithAvro(file));
    }
}

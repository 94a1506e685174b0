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
import dev.inlay.writer.WriteTarget;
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
        List<Contender> contenders = List.of(
                Contender.inlay(() -> toFolder(this::writeToSink)),
                new Contender("plain", Role.BASELINE, this::toFile),
                new Contender("folder", Role.BASELINE, () -> toFolder(this::writeInTurn)));
        return Case.of("sink/" + job.name(), 2, job::prepare, contenders);
    }

    private interface Writing<R> {
        void write(DatasetWriter target, List<R> records) throws IOException;
    }

    /** The files are judged by what parquet-avro reads from them. */
    private Operation toFolder(Writing<T> writing) {
        List<T> records = job.records().get();
        Path folder = job.inputs().scratch("sink-" + job.name());
        FileWrite.Action write = () -> writing.write(DatasetWriter.to(folder), records);
        return new FolderWrite(folder, RecordType.of(job.type()).schema(), write) {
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

    private Operation toFile() {
        List<T> records = job.records().get();
        Path file = job.inputs().scratch(job.name() + ".parquet");
        return new FileWrite(file, () -> writeInTurn(ParquetWriter.to(file), records), () -> job.readWithAvro(file));
    }

    private void writeToSink(DatasetWriter target, List<T> records) throws IOException {
        try (RecordSink<T> sink = target.sink(job.type(), 128 << 20, Duration.ofMinutes(5))) {
            IoThreads.upTo(THREADS).forEach(THREADS, part -> {
                for (T record :
                        records.subList(records.size() * part / THREADS, records.size() * (part + 1) / THREADS)) {
                    sink.write(record);
                }
            });
        }
    }

    private void writeInTurn(WriteTarget target, List<T> records) throws IOException {
        try (RecordWriter<T> out = target.records(job.type())) {
            for (T record : records) {
                out.write(record);
            }
            out.commit();
        }
    }
}

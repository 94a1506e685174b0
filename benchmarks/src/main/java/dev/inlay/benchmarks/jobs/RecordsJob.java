package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.records.AvroRecords;
import dev.inlay.benchmarks.records.Line;
import dev.inlay.benchmarks.records.Order;
import dev.inlay.benchmarks.records.RecordsReader;
import dev.inlay.benchmarks.records.Sink;
import dev.inlay.benchmarks.records.Summed;
import dev.inlay.reader.ParquetReader;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads and writes Java records.
 *
 * @param file makes, if it is missing, the file to read, which parquet-java writes
 */
record RecordsJob<T extends Summed>(
        Inputs inputs, String name, Class<T> type, Supplier<List<T>> records, Callable<Path> file) {
    static RecordsJob<Line> flat(Inputs inputs) {
        return new RecordsJob<>(
                inputs, "flat", Line.class, Line::generate, () -> inputs.make(Line.TABLE, FileLayout.ZSTD));
    }

    static RecordsJob<Order> nested(Inputs inputs) {
        return new RecordsJob<>(
                inputs,
                "nested",
                Order.class,
                Order::generate,
                () -> inputs.cached(
                        "orders-" + Order.COUNT + ".parquet", path -> AvroRecords.write(path, Order.generate())));
    }

    static List<Case> cases(Inputs inputs) {
        List<RecordsJob<?>> jobs = List.of(flat(inputs), nested(inputs));
        List<Case> cases = new ArrayList<>();
        jobs.forEach(job -> cases.addAll(List.of(job.read(1), job.read(2))));
        jobs.forEach(job -> cases.add(job.readInParallel()));
        jobs.forEach(job -> cases.addAll(List.of(job.write(1), job.write(2))));
        return cases;
    }

    /** The sum of the generated records, which no library has stored or read. */
    Checksum prepare() throws Exception {
        Path answer = inputs.cached(file.call().getFileName() + ".records", path -> {
            Checksum sum = Sink.of(records.get());
            Files.write(path, List.of(Long.toString(sum.rows()), Long.toString(sum.integers())));
        });
        List<String> lines = Files.readAllLines(answer);
        return new Checksum(Long.parseLong(lines.get(0)), Long.parseLong(lines.get(1)), 0);
    }

    private Case read(int cores) {
        return Case.of(
                        "records/read/" + name,
                        cores,
                        this::prepare,
                        List.of(
                                Contender.inlay(reading(this::readWithInlay)),
                                new Contender(
                                        "hardwood",
                                        Role.JDK25_PEER,
                                        () -> Peers.load("HardwoodRecords", RecordsReader.class)
                                                .read(file.call(), type)),
                                Contender.peer("parquet-avro", reading(this::readWithAvro))))
                .groupedIn("records/read");
    }

    /** No peer has a parallel stream of records, so this stands beside Inlay's sequential one. */
    private Case readInParallel() {
        Reading parallel = path -> {
            try (ParquetReader reader = ParquetReader.open(path);
                    Stream<T> stream = reader.scan().records(type)) {
                return stream.parallel()
                        .collect(Sink::new, Sink::accept, Sink::add)
                        .checksum();
            }
        };
        List<Contender> contenders = List.of(
                Contender.inlay(reading(parallel)),
                new Contender("sequential", Role.BASELINE, reading(this::readWithInlay)));
        return Case.of("records/parallel/" + name, 2, this::prepare, contenders).groupedIn("records/parallel");
    }

    /** Each library's file is judged by what the other reads from it. */
    private Case write(int cores) {
        Path target = inputs.scratch(name + ".parquet");
        return Case.of(
                        "records/write/" + name,
                        cores,
                        this::prepare,
                        List.of(
                                Contender.inlay(() -> {
                                    List<T> all = records.get();
                                    return new FileWrite(
                                            target,
                                            () -> ParquetWriter.to(target).writeAll(type, all),
                                            () -> readWithAvro(target));
                                }),
                                Contender.peer("parquet-avro", () -> {
                                    List<T> all = records.get();
                                    return new FileWrite(
                                            target, () -> AvroRecords.write(target, all), () -> readWithInlay(target));
                                })))
                .groupedIn("records/write");
    }

    interface Reading {
        Checksum read(Path path) throws IOException;
    }

    Callable<Operation> reading(Reading reading) {
        return () -> {
            Path path = file.call();
            return () -> reading.read(path);
        };
    }

    private Checksum readWithInlay(Path path) throws IOException {
        return readAs(type, path);
    }

    static Checksum readAs(Class<? extends Summed> type, Path path) throws IOException {
        Sink sink = new Sink();
        try (ParquetReader reader = ParquetReader.open(path);
                Stream<? extends Summed> stream = reader.scan().records(type)) {
            stream.forEach(sink);
        }
        return sink.checksum();
    }

    Checksum readWithAvro(Path path) throws IOException {
        return AvroRecords.read(path, type);
    }
}

package dev.inlay.benchmarks.jobs;

import dev.inlay.avro.AvroModel;
import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.records.AvroRecords;
import dev.inlay.benchmarks.records.GenericSink;
import dev.inlay.benchmarks.records.Line;
import dev.inlay.benchmarks.records.Order;
import dev.inlay.benchmarks.records.Summed;
import dev.inlay.reader.ParquetReader;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;

/** Reads and writes Avro's generic records. Both libraries get and give the same objects. */
record AvroJob(Inputs inputs, String name, Supplier<List<? extends Summed>> rows) {
    static List<Case> cases(Inputs inputs) {
        AvroJob flat = new AvroJob(inputs, "flat", Line::generate);
        AvroJob nested = new AvroJob(inputs, "nested", Order::generate);
        return List.of(flat.read(), nested.read(), flat.write(), nested.write());
    }

    private List<GenericRecord> records() {
        return rows.get().stream().map(AvroRecords::toGeneric).toList();
    }

    private Path file() throws Exception {
        return inputs.cached("avro-" + name + ".parquet", path -> AvroRecords.write(path, rows.get()));
    }

    /** The sum of the generated records, which no library has stored or read. */
    private Checksum prepare() throws Exception {
        Path answer = inputs.cached(file().getFileName() + ".generic", path -> {
            GenericSink sink = new GenericSink();
            records().forEach(sink);
            Files.writeString(
                    path, sink.checksum().rows() + " " + sink.checksum().integers());
        });
        String[] numbers = Files.readString(answer).split(" ", -1);
        return new Checksum(Long.parseLong(numbers[0]), Long.parseLong(numbers[1]), 0);
    }

    private Case read() {
        Callable<Operation> inlay = () -> {
            Path file = file();
            return () -> readWithInlay(file);
        };
        Callable<Operation> peer = () -> {
            Path file = file();
            return () -> readWithParquetAvro(file);
        };
        return Case.of(
                        "avro/read/" + name,
                        2,
                        this::prepare,
                        List.of(Contender.inlay(inlay), Contender.peer("parquet-avro", peer)))
                .groupedIn("avro/read");
    }

    /** Each library's file is judged by what the other reads from it. */
    private Case write() {
        Path target = inputs.scratch("avro-" + name + ".parquet");
        Callable<Operation> inlay = () -> {
            List<GenericRecord> all = records();
            AvroModel<GenericRecord> model = AvroModel.of(all.get(0).getSchema());
            return new FileWrite(
                    target, () -> ParquetWriter.to(target).writeAll(model, all), () -> readWithParquetAvro(target));
        };
        Callable<Operation> peer = () -> {
            List<GenericRecord> all = records();
            return new FileWrite(
                    target, () -> AvroRecords.write(target, all, record -> record), () -> readWithInlay(target));
        };
        return Case.of(
                        "avro/write/" + name,
                        2,
                        this::prepare,
                        List.of(Contender.inlay(inlay), Contender.peer("parquet-avro", peer)))
                .groupedIn("avro/write");
    }

    private static Checksum readWithInlay(Path file) throws IOException {
        GenericSink sink = new GenericSink();
        try (ParquetReader reader = ParquetReader.open(file);
                Stream<GenericRecord> records = reader.scan().records(AvroModel.ofFileSchema())) {
            records.forEach(sink);
        }
        return sink.checksum();
    }

    private static Checksum readWithParquetAvro(Path file) throws IOException {
        GenericSink sink = new GenericSink();
        AvroRecords.forEach(file, sink);
        return sink.checksum();
    }
}

package dev.inlay.benchmarks.jobs;

import com.google.protobuf.Message;
import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.records.Messages.LineMessage;
import dev.inlay.benchmarks.records.Messages.OrderMessage;
import dev.inlay.benchmarks.records.ProtobufMessages;
import dev.inlay.protobuf.ProtobufModel;
import dev.inlay.reader.ParquetReader;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.proto.ProtoParquetReader;
import org.apache.parquet.proto.ProtoParquetWriter;
import org.apache.parquet.proto.ProtoWriteSupport;

/** Reads and writes generated Protobuf messages, beside parquet-protobuf, which writes the file that both read. */
record ProtobufJob<T extends Message>(
        Inputs inputs, String name, Class<T> type, Supplier<List<T>> messages, ToLongFunction<T> sum) {
    static List<Case> cases(Inputs inputs) {
        var flat = new ProtobufJob<>(inputs, "flat", LineMessage.class, ProtobufMessages::lines, ProtobufMessages::sum);
        var nested = new ProtobufJob<>(
                inputs, "nested", OrderMessage.class, ProtobufMessages::orders, ProtobufMessages::sum);
        return List.of(flat.read(), nested.read(), flat.write(), nested.write());
    }

    private Path file() throws Exception {
        return inputs.cached("protobuf-" + name + ".parquet", path -> writeWithPeer(path, messages.get()));
    }

    /** The sum of the generated messages, which no library has stored or read. */
    private Checksum prepare() throws Exception {
        Path answer = inputs.cached(file().getFileName() + ".sum", path -> {
            List<T> all = messages.get();
            Files.writeString(
                    path, all.size() + " " + all.stream().mapToLong(sum).sum());
        });
        String[] numbers = Files.readString(answer).split(" ", -1);
        return new Checksum(Long.parseLong(numbers[0]), Long.parseLong(numbers[1]), 0);
    }

    private Case read() {
        List<Contender> contenders = List.of(
                Contender.inlay(() -> {
                    Path file = file();
                    return () -> readWithInlay(file);
                }),
                Contender.peer("parquet-protobuf", () -> {
                    Path file = file();
                    return () -> readWithPeer(file);
                }));
        return Case.of("protobuf/read/" + name, 2, this::prepare, contenders).groupedIn("protobuf/read");
    }

    /** Each library's file is judged by what the other reads from it. */
    private Case write() {
        Path target = inputs.scratch("protobuf-" + name + ".parquet");
        Callable<Operation> inlay = () -> {
            List<T> all = messages.get();
            return new FileWrite(
                    target,
                    () -> ParquetWriter.to(target).writeAll(ProtobufModel.of(type), all),
                    () -> readWithPeer(target));
        };
        Callable<Operation> peer = () -> {
            List<T> all = messages.get();
            return new FileWrite(target, () -> writeWithPeer(target, all), () -> readWithInlay(target));
        };
        List<Contender> contenders = List.of(Contender.inlay(inlay), Contender.peer("parquet-protobuf", peer));
        return Case.of("protobuf/write/" + name, 2, this::prepare, contenders).groupedIn("protobuf/write");
    }

    private Checksum readWithInlay(Path file) throws IOException {
        MessageSum total = new MessageSum();
        try (ParquetReader reader = ParquetReader.open(file);
                Stream<T> stream = reader.scan().records(ProtobufModel.of(type))) {
            stream.forEach(total);
        }
        return total.checksum();
    }

    private Checksum readWithPeer(Path file) throws IOException {
        MessageSum total = new MessageSum();
        try (var in = ProtoParquetReader.<Message.Builder>builder(new LocalInputFile(file))
                .build()) {
            for (Message.Builder next = in.read(); next != null; next = in.read()) {
                total.accept(type.cast(next.build()));
            }
        }
        return total.checksum();
    }

    private void writeWithPeer(Path file, List<T> all) throws IOException {
        Configuration settings = new Configuration(false);
        ProtoWriteSupport.setWriteSpecsCompliant(settings, true);
        try (var out = ProtoParquetWriter.<T>builder(new LocalOutputFile(file))
                .withMessage(type)
                .withConf(settings)
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .build()) {
            for (T message : all) {
                out.write(message);
            }
        }
    }

    /** It holds on to the last few messages, so that the JIT cannot leave out making them. */
    private final class MessageSum implements Consumer<T> {
        private final Object[] recent = new Object[16];
        private long rows;
        private long total;

        @Override
        public void accept(T message) {
            recent[(int) (rows++ & 15)] = message;
            total += sum.applyAsLong(message);
        }

        Checksum checksum() {
            return new Checksum(rows, total, 0);
        }
    }
}

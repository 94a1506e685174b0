package dev.inlay.protobuf;

import com.google.protobuf.Message;
import dev.inlay.dataset.Dataset;
import dev.inlay.reader.ParquetReader;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.proto.ProtoParquetReader;
import org.apache.parquet.proto.ProtoParquetWriter;
import org.apache.parquet.proto.ProtoWriteSupport;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;

/** Writes and reads files of messages, with Inlay and with parquet-protobuf. */
abstract class MessageFiles {
    @TempDir
    Path folder;

    private int files;

    static Stream<Named<Message>> named(Message... prototypes) {
        return Arrays.stream(prototypes)
                .map(type -> Named.of(type.getDescriptorForType().getName(), type));
    }

    @SuppressWarnings("unchecked") // The tests give it only messages of the prototype's class.
    static ProtobufModel<Message> modelOf(Message prototype) {
        return (ProtobufModel<Message>) ProtobufModel.of(prototype.getClass());
    }

    Path newFile() {
        return folder.resolve(files++ + ".parquet");
    }

    <T extends Message> Path write(ProtobufModel<T> model, List<? extends T> messages) throws IOException {
        Path file = newFile();
        ParquetWriter.to(file).writeAll(model, messages);
        return file;
    }

    static <T extends Message> List<T> read(Path path, ProtobufModel<T> model) throws IOException {
        try (Dataset dataset = Dataset.open(path)) {
            return dataset.scan().toList(model);
        }
    }

    static Map<String, String> footerOf(Path file) throws IOException {
        try (ParquetReader reader = ParquetReader.open(file)) {
            return reader.metadata().keyValues();
        }
    }

    Path writeWithPeer(List<? extends Message> messages, boolean standard, boolean unwrapped) throws IOException {
        Path file = newFile();
        Configuration settings = new Configuration(false);
        ProtoWriteSupport.setWriteSpecsCompliant(settings, standard);
        ProtoWriteSupport.setUnwrapProtoWrappers(settings, unwrapped);
        try (var out = ProtoParquetWriter.<Message>builder(new LocalOutputFile(file))
                .withMessage(messages.get(0).getClass())
                .withConf(settings)
                .build()) {
            for (Message message : messages) {
                out.write(message);
            }
        }
        return file;
    }

    /** With its default settings, by which it loads the class that the file names. */
    static List<Message> readWithPeer(Path file) throws IOException {
        List<Message> messages = new ArrayList<>();
        try (var in = ProtoParquetReader.<Message.Builder>builder(new LocalInputFile(file))
                .build()) {
            for (Message.Builder next = in.read(); next != null; next = in.read()) {
                messages.add(next.build());
            }
        }
        return messages;
    }
}

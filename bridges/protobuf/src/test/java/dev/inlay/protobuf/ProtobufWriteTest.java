package dev.inlay.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Int32Value;
import com.google.protobuf.Message;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import com.google.protobuf.UnknownFieldSet;
import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.protobuf.Proto2.Legacy;
import dev.inlay.protobuf.Proto3.Chain;
import dev.inlay.protobuf.Proto3.Everything;
import dev.inlay.protobuf.Proto3.Point;
import dev.inlay.protobuf.Proto3.WellKnown;
import dev.inlay.schema.TimeUnit;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RecordWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What has no exact column is refused, with the way to keep it. */
class ProtobufWriteTest extends MessageFiles {
    private static final UnknownFieldSet UNKNOWN = UnknownFieldSet.newBuilder()
            .addField(99, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
            .build();

    private void assertRefused(ProtobufModel<Message> model, Message message, String... words) {
        assertThatThrownBy(() -> write(model, List.of(message)))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll(words);
    }

    private void assertRefused(Message message, String... words) {
        assertRefused(modelOf(message), message, words);
    }

    private Message roundTrip(ProtobufModel<Message> model, Message message) throws IOException {
        return read(write(model, List.of(message)), model).get(0);
    }

    private static WellKnown at(long seconds, int nanos) {
        return WellKnown.newBuilder()
                .setAt(Timestamp.newBuilder().setSeconds(seconds).setNanos(nanos))
                .build();
    }

    private static Chain chain(int links) {
        Chain chain = Chain.getDefaultInstance();
        for (int i = 0; i < links; i++) {
            chain = Chain.newBuilder().setNext(chain).build();
        }
        return chain;
    }

    @Test
    void unknownFieldsAtAnyDepthAreRefusedUnlessDropped() throws IOException {
        Everything nested = Everything.newBuilder()
                .addPoints(Point.newBuilder().setUnknownFields(UNKNOWN))
                .build();

        assertRefused(Point.newBuilder().setUnknownFields(UNKNOWN).build(), "[99]", "withUnknownFieldsDropped");
        assertRefused(nested, "'points'", "[99]");
        assertRefused(
                WellKnown.newBuilder()
                        .setInt32(Int32Value.newBuilder().setUnknownFields(UNKNOWN))
                        .build(),
                "'int32'");
        assertRefused(
                WellKnown.newBuilder()
                        .setAt(Timestamp.newBuilder().setUnknownFields(UNKNOWN))
                        .build(),
                "'at'");
        assertThat(roundTrip(modelOf(nested).withUnknownFieldsDropped(true), nested))
                .isEqualTo(Everything.newBuilder()
                        .addPoints(Point.getDefaultInstance())
                        .build());
    }

    @Test
    void extensionsAreRefusedUnlessDropped() throws IOException {
        Legacy extended =
                Legacy.newBuilder().setId(1).setExtension(Proto2.extra, 5).build();

        assertRefused(extended, "test2.extra");
        assertThat(roundTrip(modelOf(extended).withUnknownFieldsDropped(true), extended))
                .isEqualTo(Legacy.newBuilder().setId(1).build());
    }

    @Test
    void aTimestampIsKeptExactlyOrRefused() throws IOException {
        WellKnown yearOne = at(-62_135_596_800L, 0);
        ProtobufModel<Message> model = modelOf(yearOne);
        ProtobufModel<Message> micros = model.withTimestampUnit(TimeUnit.MICROS);

        assertRefused(yearOne, "0001-01-01", "withTimestampUnit");
        assertRefused(micros, at(0, 1), "00.000000001Z");
        assertRefused(at(1, -1), "no valid Timestamp");
        assertThat(roundTrip(micros, yearOne)).isEqualTo(yearOne);
        assertThat(roundTrip(model.withUnwrapping(false), at(Long.MAX_VALUE, -1)))
                .isEqualTo(at(Long.MAX_VALUE, -1));
    }

    @Test
    void messagesBeyondTheRecursionAreRefused() throws IOException {
        ProtobufModel<Message> model = modelOf(chain(0));

        assertThat(roundTrip(model, chain(5))).isEqualTo(chain(5));
        assertRefused(chain(6), "'next.next.next.next.next.next'", "withMaxRecursion", "withDeepMessagesAsBytes");
        assertThat(roundTrip(model.withMaxRecursion(30), chain(30))).isEqualTo(chain(30));
        assertRefused(model.withDeepMessagesAsBytes(true), chain(150), "could not be read back");
    }

    @Test
    void aRecursionThatMultipliesWithoutBoundIsRefusedAtOnce() {
        for (ProtobufModel<?> model : List.of(
                ProtobufModel.of(Struct.class).withMaxRecursion(40),
                ProtobufModel.of(Chain.class).withMaxRecursion(100_000))) {
            assertThatThrownBy(model::schema)
                    .isInstanceOf(SchemaException.class)
                    .hasMessageContaining("withMaxRecursion");
        }
    }

    @Test
    void proto2StringsThatAreNotUtf8AreRefused() {
        ByteString latin = ByteString.copyFrom(new byte[] {'a', (byte) 0xE9});

        assertRefused(Legacy.newBuilder().setId(1).setTextBytes(latin).build(), "'text'", "not UTF-8");
        assertRefused(Legacy.newBuilder().setId(1).addWordsBytes(latin).build(), "'words'", "not UTF-8");
    }

    @Test
    void aRefusedMessageLeavesTheWriterUsable() throws IOException {
        Path file = newFile();
        ProtobufModel<Legacy> model = ProtobufModel.of(Legacy.class);
        Legacy whole = Legacy.newBuilder().setId(1).addSizes(Legacy.Size.LARGE).build();
        Legacy partial = whole.toBuilder()
                .addLineItem(Legacy.LineItem.getDefaultInstance())
                .buildPartial();
        try (RecordWriter<Legacy> out = ParquetWriter.to(file).records(model)) {
            assertThatThrownBy(() -> out.write(partial))
                    .isInstanceOf(InvalidValueException.class)
                    .hasMessageContaining("sku");
            out.write(whole);
            out.commit();
        }

        assertThat(read(file, model)).containsExactly(whole);
    }

    @Test
    void aMessageThatHasGainedFieldsIsAppendedToItsDataset() throws Exception {
        var old = Point.getDescriptor().toProto().toBuilder().removeField(1);
        Descriptor type = FileDescriptor.buildFrom(
                        FileDescriptorProto.newBuilder()
                                .setSyntax("proto3")
                                .addMessageType(old)
                                .build(),
                        new FileDescriptor[0])
                .findMessageTypeByName("Point");
        Point first = Point.newBuilder().setX(1).build();
        Point second = Point.newBuilder().setX(2).setLabel("new").build();
        ProtobufModel<Point> model = ProtobufModel.of(Point.class);

        DatasetWriter.to(folder)
                .writeAll(ProtobufModel.of(type), List.of(DynamicMessage.parseFrom(type, first.toByteString())));
        DatasetWriter.to(folder).mode(SaveMode.APPEND).widen().writeAll(model, List.of(second));

        assertThat(read(folder, model)).containsExactlyInAnyOrder(first, second);
    }

    private static Everything unsigned(int bits) {
        return Everything.newBuilder()
                .setUint32(bits)
                .setUint64(bits)
                .addNumbers(bits)
                .build();
    }

    @Test
    void unsignedFieldsAreAppendedToTheSignedColumnsOfParquetProtobuf() throws IOException {
        ProtobufModel<Everything> model = ProtobufModel.of(Everything.class).withUnwrapping(false);
        Path old = writeWithPeer(List.of(unsigned(-5)), true, false);

        DatasetWriter.to(folder).mode(SaveMode.APPEND).writeAll(model, List.of(unsigned(7)));
        try (Stream<Path> files = Files.list(folder)) {
            Path added = files.filter(file -> file.toString().endsWith(".parquet") && !file.equals(old))
                    .findAny()
                    .orElseThrow();
            assertThat(readWithPeer(added)).containsExactly(unsigned(7));
        }
        DatasetWriter.to(folder).mode(SaveMode.APPEND).widen().writeAll(model, List.of(unsigned(-6)));

        assertThat(read(folder, model)).containsExactlyInAnyOrder(unsigned(-5), unsigned(7), unsigned(-6));
    }

    @Test
    void aStreamOfMessagesKeepsItsOrderAcrossThreads() throws IOException {
        Path file = newFile();
        ProtobufModel<Point> model = ProtobufModel.of(Point.class);
        List<Point> points = IntStream.range(0, 50_000)
                .mapToObj(x -> Point.newBuilder().setX(x).build())
                .toList();

        ParquetWriter.to(file).writeAll(model, points.stream());

        assertThat(read(file, model)).isEqualTo(points);
    }

    @Test
    void aMessageOfAnotherTypeIsRefused() {
        DynamicMessage chain = DynamicMessage.getDefaultInstance(Chain.getDescriptor());

        assertThatThrownBy(() -> write(ProtobufModel.of(Point.getDescriptor()), List.of(chain)))
                .hasMessageContaining("a test3.Chain is no test3.Point");
        assertThatThrownBy(() -> ProtobufModel.of(DynamicMessage.class))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("Descriptor");
    }
}

package dev.inlay.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import dev.inlay.protobuf.Editions.Modern;
import dev.inlay.protobuf.Proto2.Legacy;
import dev.inlay.protobuf.Proto3.Chain;
import dev.inlay.protobuf.Proto3.Clashing;
import dev.inlay.protobuf.Proto3.Collected;
import dev.inlay.protobuf.Proto3.Color;
import dev.inlay.protobuf.Proto3.Document;
import dev.inlay.protobuf.Proto3.Everything;
import dev.inlay.protobuf.Proto3.Tree;
import dev.inlay.protobuf.Proto3.WellKnown;
import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProtobufRoundTripTest extends MessageFiles {
    static Stream<Named<Message>> readableByPeer() {
        return named(
                Everything.getDefaultInstance(),
                WellKnown.getDefaultInstance(),
                Collected.getDefaultInstance(),
                Clashing.getDefaultInstance(),
                Tree.getDefaultInstance(),
                Legacy.getDefaultInstance(),
                Modern.getDefaultInstance());
    }

    static Stream<Named<Message>> types() {
        return Stream.concat(readableByPeer(), named(Document.getDefaultInstance(), Timestamp.getDefaultInstance()));
    }

    @ParameterizedTest
    @MethodSource("types")
    void generatedAndDynamicMessagesComeBackEqualAsEither(Message prototype) throws IOException {
        List<Message> generated = RandomMessages.of(prototype, 200, 1);
        Descriptor type = prototype.getDescriptorForType();
        List<DynamicMessage> dynamic = new ArrayList<>();
        for (Message message : generated) {
            dynamic.add(DynamicMessage.parseFrom(type, message.toByteString()));
        }
        ProtobufModel<DynamicMessage> byDescriptor = ProtobufModel.of(type);

        assertThat(read(write(modelOf(prototype), generated), modelOf(prototype)))
                .isEqualTo(generated);
        assertThat(read(write(byDescriptor, dynamic), modelOf(prototype))).isEqualTo(generated);
        List<Message> reparsed = new ArrayList<>();
        for (Message message : read(write(modelOf(prototype).withUnwrapping(false), generated), byDescriptor)) {
            reparsed.add(prototype.getParserForType().parseFrom(message.toByteString()));
        }
        assertThat(reparsed).isEqualTo(generated);
    }

    @Test
    void messagesSpanBatchesAndPassFilters() throws IOException {
        List<Everything> messages = RandomMessages.of(Everything.getDefaultInstance(), 5_000, 2);
        ProtobufModel<Everything> model = ProtobufModel.of(Everything.class);

        try (ParquetReader reader = ParquetReader.open(write(model, messages))) {
            assertThat(reader.scan().toList(model)).isEqualTo(messages);
            assertThat(reader.scan()
                            .where("uint32 > 2147483647 AND color = 'RED'")
                            .toList(model))
                    .isNotEmpty()
                    .isEqualTo(messages.stream()
                            .filter(message -> message.getUint32() < 0 && message.getColor() == Color.RED)
                            .toList());
        }
    }

    @ParameterizedTest
    @MethodSource("readableByPeer")
    void parquetProtobufReadsTheSameMessages(Message prototype) throws IOException {
        List<Message> messages = RandomMessages.of(prototype, 200, 3);

        assertThat(readWithPeer(write(modelOf(prototype), messages))).isEqualTo(messages);
    }

    /** It writes no editions, and no repeated field beyond its limit of recursion. */
    static Stream<Named<Message>> writableByPeer() {
        return readableByPeer().filter(type -> !(type.getPayload() instanceof Modern));
    }

    @ParameterizedTest
    @MethodSource("writableByPeer")
    void bothStylesOfParquetProtobufAreRead(Message prototype) throws IOException {
        List<Message> messages = RandomMessages.of(prototype, 200, 4);

        assertThat(read(writeWithPeer(messages, false, false), modelOf(prototype)))
                .isEqualTo(messages);
        assertThat(read(writeWithPeer(messages, true, false), modelOf(prototype)))
                .isEqualTo(messages);
    }

    @Test
    void whatParquetProtobufUnwrappedIsRead() throws IOException {
        List<WellKnown> messages = RandomMessages.of(WellKnown.getDefaultInstance(), 200, 5);
        List<Collected> collected = RandomMessages.of(Collected.getDefaultInstance(), 200, 5);
        ProtobufModel<WellKnown> model = ProtobufModel.of(WellKnown.class);

        assertThat(read(writeWithPeer(messages, false, true), model)).isEqualTo(messages);
        assertThat(read(writeWithPeer(messages, true, true), model)).isEqualTo(messages);
        assertThat(read(writeWithPeer(collected, false, true), ProtobufModel.of(Collected.class)))
                .isEqualTo(collected);
    }

    @Test
    void whatParquetProtobufSerializedBeyondItsLimitIsRead() throws IOException {
        List<Chain> chains = RandomMessages.deep(Chain.getDefaultInstance(), 200, 20);

        assertThat(read(writeWithPeer(chains, true, false), ProtobufModel.of(Chain.class)))
                .isEqualTo(chains);
    }

    @Test
    void deepMessagesAreKeptAsBytes() throws IOException {
        for (Message prototype : List.of(Tree.getDefaultInstance(), Document.getDefaultInstance())) {
            List<Message> messages = RandomMessages.deep(prototype, 50, 8);
            ProtobufModel<Message> model =
                    modelOf(prototype).withMaxRecursion(1).withDeepMessagesAsBytes(true);

            assertThat(read(write(model, messages), modelOf(prototype))).isEqualTo(messages);
        }
    }

    @Test
    void aDynamicMessageMayHoldOneOfAnotherCopyOfItsDescriptor() throws Exception {
        FileDescriptor copy =
                FileDescriptor.buildFrom(Timestamp.getDescriptor().getFile().toProto(), new FileDescriptor[0]);
        FileDescriptorProto events = com.example.Event.getDescriptor().getFile().toProto();
        Descriptor type =
                FileDescriptor.buildFrom(events, new FileDescriptor[] {copy}).findMessageTypeByName("Event");
        Timestamp at = Timestamp.newBuilder().setSeconds(5).setNanos(6).build();
        DynamicMessage event = DynamicMessage.newBuilder(type)
                .setField(type.findFieldByName("at"), at)
                .build();

        assertThat(read(write(ProtobufModel.of(type), List.of(event)), ProtobufModel.of(com.example.Event.class)))
                .containsExactly(com.example.Event.newBuilder().setAt(at).build());
    }

    @Test
    void columnsShowPresenceSignsAndNumbers() {
        Schema schema = ProtobufModel.of(Everything.class).schema();

        assertThat(schema.field("uint64"))
                .isEqualTo(Field.required("uint64", Type.integer(64, false)).withId(4));
        assertThat(schema.field("maybe"))
                .isEqualTo(Field.optional("maybe", Type.int32()).withId(14));
        assertThat(schema.field("colors").type()).isEqualTo(Type.listOfRequired(Type.enumeration()));
        assertThat(ProtobufModel.of(WellKnown.class).schema().field("at").type())
                .isEqualTo(Type.timestamp(TimeUnit.NANOS));
        assertThat(ProtobufModel.of(Modern.class).schema().fields().stream()
                        .filter(Field::nullable)
                        .map(Field::name))
                .containsExactly("explicit", "part", "shut");
    }
}

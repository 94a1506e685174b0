package dev.inlay.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.dataset.Compaction;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.ParquetSource;
import dev.inlay.dataset.SaveMode;
import dev.inlay.protobuf.Proto2.Legacy;
import dev.inlay.protobuf.Proto3.Color;
import dev.inlay.protobuf.Proto3.Everything;
import dev.inlay.protobuf.Proto3.Point;
import dev.inlay.protobuf.Proto3.WellKnown;
import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files of other programs and of other versions of a message, and rewrites. */
class ProtobufReadTest extends MessageFiles {
    private static final ProtobufModel<Everything> EVERYTHING = ProtobufModel.of(Everything.class);
    private static final String COLORS = "parquet.proto.enum.test3.Color";

    private Path file(Map<String, String> footer, String columns, List<?>... rows) throws IOException {
        BatchBuilder builder = new BatchBuilder(Schema.parse("message m { " + columns + " }"));
        for (List<?> row : rows) {
            builder.appendRow(row);
        }
        Path file = newFile();
        try (var out = ParquetWriter.to(file).batches(builder.schema(), new HashMap<>(footer))) {
            out.write(builder.build());
            out.commit();
        }
        return file;
    }

    private Path file(String columns, List<?>... rows) throws IOException {
        return file(Map.of(), columns, rows);
    }

    private static void assertUnreadable(Path file, ProtobufModel<?> model, String... words) {
        assertThatThrownBy(() -> read(file, model))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll(words);
    }

    @Test
    void onlyTheColumnsOfFieldsAreRead() throws IOException {
        Schema schema = Schema.parse("""
                message m { required int32 other; optional group point { required int32 z; required int32 x; }
                  optional group place { required int32 y; required int32 z; } }""");

        assertThat(EVERYTHING.bind(schema, key -> List.of()).columns())
                .extracting(ColumnPath::names)
                .containsExactly(List.of("point", "x"), List.of("place", "y"));
    }

    @Test
    void otherTypesAndSpellingsAreReadWhereTheValuesFit() throws IOException {
        Path file = file(
                """
                optional int64 int32; optional int32 uint64; optional int64 uint32; optional float double;
                optional int32 maybeColor; optional binary words (STRING); optional group point { optional int32 z; }""",
                List.of(-7, 8, 4_294_967_295L, 0.5f, 1, "one", List.of(1)),
                Arrays.asList(null, null, null, null, null, null, null));

        assertThat(read(file, EVERYTHING))
                .containsExactly(
                        Everything.newBuilder()
                                .setInt32(-7)
                                .setUint64(8)
                                .setUint32(-1)
                                .setDouble(0.5)
                                .setMaybeColor(Color.RED)
                                .addWords("one")
                                .setPoint(Point.getDefaultInstance())
                                .build(),
                        Everything.getDefaultInstance());
    }

    @Test
    void aValueThatNoMessageCanHoldIsRefusedWithItsRow() throws IOException {
        assertUnreadable(file("required int64 int32;", List.of(1), List.of(1L << 31)), EVERYTHING, "Row 1", "'int32'");
        assertUnreadable(file("required int32 uint32 = 3;", List.of(-1)), EVERYTHING, "-1 does not fit uint32");
        assertUnreadable(file("required binary text;", List.of(new byte[] {-1})), EVERYTHING, "not UTF-8");
        assertUnreadable(file("required binary color (STRING);", List.of("PINK")), EVERYTHING, "no value PINK");
        assertUnreadable(file("required binary point;", List.of(new byte[] {-1})), EVERYTHING, "no test3.Point");
        assertUnreadable(
                file("optional binary word; optional int64 number;", List.of(new byte[0], 1)),
                EVERYTHING,
                "oneof 'choice'");
        assertUnreadable(
                file(
                        "required group numbers (LIST) { repeated group list { optional int32 element; } }",
                        List.of(List.of(1, 2)),
                        List.of(List.of()),
                        List.of(Arrays.asList(3, null))),
                EVERYTHING,
                "Row 2",
                "'numbers'",
                "null");
        assertUnreadable(
                file("optional int64 id;", Arrays.asList((Object) null)), ProtobufModel.of(Legacy.class), "[id]");
        assertUnreadable(
                file("required int64 id; required int32 size;", List.of(1, 9)),
                ProtobufModel.of(Legacy.class),
                "no value 9");
        assertUnreadable(
                file("required int64 at (TIMESTAMP(MILLIS,true));", List.of(Instant.parse("+10000-01-01T00:00:00Z"))),
                ProtobufModel.of(WellKnown.class),
                "9999");
    }

    @Test
    void aSchemaThatCannotGiveMessagesIsRefused() throws IOException {
        Map.of(
                        file("required double text;"), "cannot hold column 'text'",
                        file("repeated int32 int32;"), "cannot hold column 'int32'",
                        file("required int32 scores;"), "cannot hold column 'scores'",
                        file("required int32 nothing = 1;"), "No field of test3.Everything")
                .forEach((file, words) -> assertThatThrownBy(() -> read(file, EVERYTHING))
                        .isInstanceOf(SchemaException.class)
                        .hasMessageContaining(words));
        assertThatThrownBy(() -> read(file("required int32 count;"), ProtobufModel.of(Legacy.class)))
                .hasMessageContaining("test2.Legacy.id has no column");
    }

    @Test
    void aNewerEnumValueKeepsItsNumber() throws IOException {
        Path file = file(Map.of(COLORS, "PINK:12,broken"), "required binary color (ENUM);", List.of("PINK"));

        assertThat(read(file, EVERYTHING).get(0).getColorValue()).isEqualTo(12);
    }

    @Test
    void aRenamedFieldIsFoundByItsNumberInOldAndNewFiles() throws Exception {
        FileDescriptorProto.Builder old = FileDescriptorProto.newBuilder().setSyntax("proto3");
        old.addMessageType(Point.getDescriptor().toProto())
                .getMessageTypeBuilder(0)
                .getFieldBuilder(1)
                .setName("title");
        Descriptor type =
                FileDescriptor.buildFrom(old.build(), new FileDescriptor[0]).findMessageTypeByName("Point");
        Point first = Point.newBuilder().setX(1).setLabel("old").build();
        Point second = Point.newBuilder().setX(2).setLabel("new").build();
        ProtobufModel<Point> model = ProtobufModel.of(Point.class);
        Path file = write(ProtobufModel.of(type), List.of(DynamicMessage.parseFrom(type, first.toByteString())));
        write(model, List.of(second));

        assertThat(read(file, model)).containsExactly(first);
        assertThat(read(folder, model)).containsExactly(first, second);
    }

    private static boolean loaded;

    static final class Named {
        static {
            loaded = true;
        }

        private Named() {}
    }

    @Test
    void theClassThatAFileNamesIsNotUsed() throws IOException {
        Path file = file(Map.of("parquet.proto.class", Named.class.getName()), "required int32 int32;", List.of(1));

        assertThat(read(file, EVERYTHING))
                .containsExactly(Everything.newBuilder().setInt32(1).build());
        assertThat(loaded).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void parquetProtobufReadsItsFilesAfterCompaction(boolean standard) throws IOException {
        List<Everything> messages = new ArrayList<>(RandomMessages.of(Everything.getDefaultInstance(), 20, 6));
        List<Everything> more =
                List.of(Everything.newBuilder().setColorValue(4242).build());
        writeWithPeer(messages, standard, false);
        writeWithPeer(more, standard, false);
        messages.addAll(more);

        Compaction.of(folder).run();

        List<Path> files = parquetFiles(folder);
        assertThat(files).hasSize(1);
        assertThat(readWithPeer(files.get(0))).containsExactlyInAnyOrderElementsOf(messages);
        assertThat(read(folder, EVERYTHING)).containsExactlyInAnyOrderElementsOf(messages);
        assertThat(footerOf(files.get(0)).get(COLORS)).contains("RED:1", "4242:4242");
        assertThat(footerOf(files.get(0)).get("parquet.proto.writeSpecsCompliant"))
                .isEqualTo(standard ? "true" : null);
    }

    @Test
    void partitionsAndAppendsKeepTheEntries() throws IOException {
        List<Everything> messages = RandomMessages.of(Everything.getDefaultInstance(), 20, 7);
        Path lake = folder.resolve("lake");
        DatasetWriter.to(lake).partitionBy("color").writeAll(EVERYTHING, messages.subList(0, 10));
        DatasetWriter.to(lake)
                .partitionBy("color")
                .mode(SaveMode.APPEND)
                .writeAll(EVERYTHING, messages.subList(10, 20));

        assertThat(read(lake, EVERYTHING)).containsExactlyInAnyOrderElementsOf(messages);
        for (Path file : parquetFiles(lake)) {
            assertThat(footerOf(file)).containsAllEntriesOf(EVERYTHING.metadata());
        }
    }

    @Test
    void aRewriteThatChangesColumnsDropsTheClassAndTheDescriptor() throws IOException {
        try (ParquetReader reader = ParquetReader.open(write(EVERYTHING, List.of()))) {
            ParquetSource source = ParquetSource.of(reader);
            Field kept = source.schema().field("int32");
            Field point = source.schema().field("point");
            Field inner = point.withType(Type.struct(Field.required("y", Type.int32())));

            assertThat(source.metadata(Schema.of(kept, point))).isEqualTo(EVERYTHING.metadata());
            for (Field changed : List.of(kept.withName("other"), kept.withType(Type.int64()), inner)) {
                assertThat(source.metadata(Schema.of(changed)))
                        .containsKey(COLORS)
                        .doesNotContainKeys("parquet.proto.class", "parquet.proto.descriptor");
            }
            assertThat(source.notes()).anyMatch(note -> note.contains("parquet.proto.class"));
        }
    }

    @Test
    void aRewriteDropsAnEnumThatTheFilesNumberDifferently() throws IOException {
        file(Map.of(COLORS, "PINK:12"), "required binary color (ENUM);", List.of("PINK"));
        file(Map.of(COLORS, "PINK:13"), "required binary color (ENUM);", List.of("PINK"));

        assertUnreadable(folder, EVERYTHING, "no value PINK");
        try (Dataset dataset = Dataset.open(folder)) {
            assertThat(ParquetSource.of(dataset).metadata()).doesNotContainKey(COLORS);
        }
    }

    private static List<Path> parquetFiles(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(file -> file.toString().endsWith(".parquet")).toList();
        }
    }
}

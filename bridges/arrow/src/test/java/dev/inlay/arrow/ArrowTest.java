package dev.inlay.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Field;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.Utf8;
import dev.inlay.vector.Values;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TimeSecVector;
import org.apache.arrow.vector.TimeStampSecVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrowTest {
    private static final int ROWS = 1000;
    private static final ReadOptions SMALL_BATCHES = ReadOptions.defaults().withBatchRows(300);
    private static final Schema EVERY_TYPE = Schema.of(
            Field.required("id", Type.int64()).withId(7),
            Field.optional("flag", Type.bool()),
            Field.optional("tiny", Type.integer(8, true)),
            Field.optional("port", Type.integer(16, false)),
            Field.optional("count", Type.integer(32, false)),
            Field.optional("half", Type.float16()),
            Field.optional("single", Type.float32()),
            Field.optional("real", Type.float64()),
            Field.optional("price", Type.decimal(9, 2)),
            Field.optional("wide", Type.decimal(25, 3)),
            Field.optional("huge", Type.decimal(60, 0)),
            Field.optional("day", Type.date()),
            Field.optional("clock", Type.time(TimeUnit.MILLIS)),
            Field.optional("at", Type.timestamp(TimeUnit.NANOS)),
            Field.optional("wall", Type.localTimestamp(TimeUnit.MICROS)),
            Field.optional("word", Type.string()),
            Field.optional("label", Type.string()),
            Field.optional("text", Type.string()),
            Field.optional("bytes", Type.binary()),
            Field.optional("code", Type.fixed(3)),
            Field.optional("key", Type.uuid()),
            Field.optional(
                    "point",
                    Type.struct(Field.required("x", Type.int32()), Field.optional("tags", Type.list(Type.string())))),
            Field.optional("grid", Type.list(Type.listOfRequired(Type.int32()))),
            Field.optional("dict", Type.map(Type.string(), Type.int64())),
            Field.optional("nothing", PrimitiveType.of(PhysicalType.INT32, LogicalType.Simple.UNKNOWN)));

    @TempDir
    Path folder;

    private final RootAllocator allocator = new RootAllocator();

    @AfterEach
    void noBufferHasLeaked() {
        assertThat(allocator.getAllocatedMemory()).isZero();
        allocator.close();
    }

    @Test
    void arrowsOwnGettersSeeTheValues() throws IOException {
        try (ParquetReader file = ParquetReader.open(everyType());
                ArrowReader reader = ArrowScanReader.open(file.scan().where("id IN (3, 11, 12)"), allocator)) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            assertThat(reader.loadNextBatch()).isTrue();
            Map<String, String> row = new HashMap<>();
            for (FieldVector vector : root.getFieldVectors()) {
                // Arrow's validator does not know its own half floats and maps.
                if (vector.getMinorType() != MinorType.FLOAT2 && vector.getMinorType() != MinorType.MAP) {
                    ValueVectorUtility.validateFull(vector);
                }
                row.put(vector.getName(), Arrays.deepToString(new Object[] {vector.getObject(1)}));
                assertThat(vector.isNull(0))
                        .as(vector.getName())
                        .isEqualTo(vector.getField().isNullable());
            }
            assertThat(row)
                    .containsEntry("flag", "[true]")
                    .containsEntry("tiny", "[-89]")
                    .containsEntry("half", "[" + (short) 0x4580 + "]")
                    .containsEntry("real", "[2.75]")
                    .containsEntry("price", "[-0.11]")
                    .containsEntry("wide", "[-11000000000000000000.001]")
                    .containsEntry("huge", "[11" + "0".repeat(50) + "]")
                    .containsEntry("day", "[-11]")
                    .containsEntry("wall", "[1970-01-01T00:00:11]")
                    .containsEntry("word", "[éé]")
                    .containsEntry("label", "[a label of kind 1]")
                    .containsEntry("text", "[" + "x".repeat(11) + "11]")
                    .containsEntry("code", "[[1, 2, 11]]")
                    .containsEntry("point", "[{\"x\":11,\"tags\":[\"t\",null]}]")
                    .containsEntry("grid", "[[[11,1],[],null]]")
                    .containsEntry("dict", "[[{\"key\":\"k11\",\"value\":11}]]");
            assertThat(root.getSchema().findField("at").getType()).hasToString("Timestamp(NANOSECOND, UTC)");
            assertThat(reader.loadNextBatch()).isFalse();
            assertThat(reader.bytesRead()).isPositive();
        }
    }

    @Test
    void everyTypeComesBackThroughArrowEvenFromSlices() throws IOException {
        Path source = everyType();
        Path copy = folder.resolve("copy.parquet");
        try (ParquetReader file = ParquetReader.open(source, SMALL_BATCHES);
                ArrowReader reader = ArrowScanReader.open(file.scan(), allocator);
                ArrowBatchWriter out = ArrowBatchWriter.to(
                        ParquetWriter.to(copy), reader.getVectorSchemaRoot().getSchema())) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            out.write(root);
            while (reader.loadNextBatch()) {
                try (VectorSchemaRoot head = root.slice(0, 13);
                        VectorSchemaRoot tail = root.slice(13)) {
                    out.write(head);
                    out.write(tail);
                }
            }
            out.commit();
        }
        try (ParquetReader file = ParquetReader.open(copy)) {
            assertThat(file.schema()).isEqualTo(EVERY_TYPE);
        }
        assertThat(rows(copy)).hasSize(ROWS).isEqualTo(rows(source));
    }

    @Test
    void aRetainedBatchOutlivesTheReader() throws IOException {
        try (ParquetReader file = ParquetReader.open(everyType(), SMALL_BATCHES)) {
            Scan scan = file.scan().select("id", "text");
            ArrowRecordBatch first;
            try (ArrowReader reader = ArrowScanReader.open(scan, allocator)) {
                reader.loadNextBatch();
                first = new VectorUnloader(reader.getVectorSchemaRoot()).getRecordBatch();
                reader.loadNextBatch();
            }
            try (first;
                    VectorSchemaRoot root = VectorSchemaRoot.create(ArrowFooter.read(scan), allocator)) {
                new VectorLoader(root).load(first);
                assertThat(root.getVector("text").getObject(2)).hasToString("xx2");
            }
        }
    }

    @Test
    void runningOutOfMemoryAnywhereLeaksNothingAndEndsTheScan() throws IOException {
        try (ParquetReader file = ParquetReader.open(everyType())) {
            for (long limit = 0; limit < 200_000; limit += 9000) {
                try (BufferAllocator small = allocator.newChildAllocator("small", 0, limit);
                        ArrowReader reader = ArrowScanReader.open(file.scan(), small)) {
                    assertThatThrownBy(reader::loadNextBatch).isInstanceOf(OutOfMemoryException.class);
                    assertThatThrownBy(reader::loadNextBatch).isInstanceOf(IllegalStateException.class);
                }
            }
        }
    }

    @Test
    void arrowsOtherLayoutsAreWrittenAsTheirNearestType() throws IOException {
        DictionaryEncoding encoding = new DictionaryEncoding(1, false, new ArrowType.Int(8, true));
        Path path = folder.resolve("other.parquet");
        LargeVarCharVector large = new LargeVarCharVector("large", allocator);
        ViewVarCharVector view = new ViewVarCharVector("view", allocator);
        DateMilliVector day = new DateMilliVector("day", allocator);
        TimeSecVector clock = new TimeSecVector("clock", allocator);
        TimeStampSecVector wall = new TimeStampSecVector("wall", allocator);
        TinyIntVector coded =
                new TinyIntVector("coded", new FieldType(true, encoding.getIndexType(), encoding), allocator);
        FixedSizeListVector pair = FixedSizeListVector.empty("pair", 2, allocator);
        LargeListVector list = LargeListVector.empty("list", allocator);
        FieldType longs = FieldType.nullable(MinorType.BIGINT.getType());
        BigIntVector paired = pair.<BigIntVector>addOrGetVector(longs).getVector();
        BigIntVector listed = list.<BigIntVector>addOrGetVector(longs).getVector();
        try (VarCharVector words = new VarCharVector("words", allocator);
                VectorSchemaRoot root = VectorSchemaRoot.of(large, view, day, clock, wall, coded, pair, list)) {
            root.allocateNew();
            words.setSafe(0, Utf8.encode("no"));
            words.setSafe(1, Utf8.encode("yes"));
            words.setValueCount(2);
            large.setSafe(1, Utf8.encode("big"));
            view.setSafe(1, Utf8.encode("longer than twelve bytes"));
            day.setSafe(1, -86_400_000);
            clock.setSafe(1, 61);
            wall.setSafe(1, 62);
            coded.setSafe(1, 1);
            pair.setNotNull(1);
            paired.setSafe(2, 5);
            listed.setSafe((int) list.startNewValue(1), 6);
            list.endValue(1, 1);
            root.setRowCount(2);
            DictionaryProvider dictionaries =
                    new DictionaryProvider.MapDictionaryProvider(new Dictionary(words, encoding));
            try (ArrowBatchWriter out = ArrowBatchWriter.to(ParquetWriter.to(path), root.getSchema(), dictionaries)) {
                out.write(root);
                out.commit();
            }
        }
        assertThat(rows(path))
                .containsExactly(
                        "[null, null, null, null, null, null, null, null]",
                        "[big, longer than twelve bytes, 1969-12-31, 00:01:01, 1970-01-01T00:01:02, yes, [5, null], [6]]");
    }

    @Test
    void aValueThatDoesNotFitIsRefusedAndTheWriterGoesOn() throws IOException {
        Path path = folder.resolve("refused.parquet");
        DateMilliVector day = new DateMilliVector("day", allocator);
        DecimalVector price = new DecimalVector("price", allocator, 5, 0);
        try (VectorSchemaRoot root = VectorSchemaRoot.of(day, price);
                ArrowBatchWriter out = ArrowBatchWriter.to(ParquetWriter.to(path), root.getSchema())) {
            day.setSafe(0, 1);
            price.setBigEndianSafe(0, BigInteger.ONE.shiftLeft(64).toByteArray());
            root.setRowCount(1);
            assertThatThrownBy(() -> out.write(root))
                    .isInstanceOf(InvalidValueException.class)
                    .hasMessageContaining("'day'");
            day.set(0, 0);
            assertThatThrownBy(() -> out.write(root))
                    .isInstanceOf(InvalidValueException.class)
                    .hasMessageContaining("'price'");
            price.set(0, 3);
            assertThatThrownBy(() -> out.write(VectorSchemaRoot.of(price, day))).isInstanceOf(SchemaException.class);
            out.write(root);
            out.commit();
        }
        assertThat(rows(path)).containsExactly("[1970-01-01, 3]");
    }

    @Test
    void aTypeThatParquetLacksIsRefusedBeforeAFileIsMade() {
        try (VectorSchemaRoot root = VectorSchemaRoot.of(new IntervalDayVector("wait", allocator))) {
            assertThatThrownBy(
                            () -> ArrowBatchWriter.to(ParquetWriter.to(folder.resolve("a.parquet")), root.getSchema()))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("'wait'");
        }
        assertThat(folder).isEmptyDirectory();
    }

    private Path everyType() throws IOException {
        BatchBuilder rows = new BatchBuilder(EVERY_TYPE);
        for (int id = 0; id < ROWS; id++) {
            if (id % 7 == 3) {
                rows.appendRow(Map.of("id", id));
            } else {
                rows.appendRow(row(id));
            }
        }
        Path path = folder.resolve("source.parquet");
        try (BatchWriter out = ParquetWriter.to(path).batches(EVERY_TYPE)) {
            out.write(rows.build());
            out.commit();
        }
        return path;
    }

    private static List<Object> row(int id) {
        return Arrays.asList(
                id,
                id % 2 == 1,
                id % 200 - 100,
                65_535 - id,
                4_294_967_295L - id,
                id / 2f,
                id / 3f,
                id / 4.0,
                BigDecimal.valueOf(-id, 2),
                new BigDecimal(-id + "000000000000000000.001"),
                BigDecimal.valueOf(id).scaleByPowerOfTen(50),
                LocalDate.ofEpochDay(-id),
                LocalTime.ofSecondOfDay(id),
                Instant.ofEpochSecond(-id, id),
                LocalDateTime.ofEpochSecond(id, 0, ZoneOffset.UTC),
                "é".repeat(id % 3),
                "a label of kind " + id % 5,
                "x".repeat(id % 70) + id,
                new byte[id % 4],
                new byte[] {1, 2, (byte) id},
                new UUID(id, -id),
                Map.of("x", id, "tags", Arrays.asList("t", null)),
                id % 5 == 0 ? List.of() : Arrays.asList(List.of(id, 1), List.of(), null),
                id % 4 == 0 ? Map.of() : Map.of("k" + id, id),
                null);
    }

    private static List<String> rows(Path path) throws IOException {
        List<String> rows = new ArrayList<>();
        try (ParquetReader file = ParquetReader.open(path);
                BatchReader batches = file.scan().batches()) {
            for (Batch batch : batches) {
                for (int i = 0; i < batch.rowCount(); i++) {
                    rows.add(Arrays.deepToString(Values.row(batch, i).values().toArray()));
                }
            }
        }
        return rows;
    }
}

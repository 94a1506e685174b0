package dev.inlay.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.SchemaException;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.Scan;
import dev.inlay.vector.Utf8;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.WriteTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrowFooterTest {
    private static final Field ELEMENT = Field.nullable("element", new ArrowType.Int(64, true));
    private static final Schema RICH = new Schema(
            List.of(
                    Field.nullable("wait", new ArrowType.Duration(TimeUnit.SECOND)),
                    Field.nullable("at", new ArrowType.Timestamp(TimeUnit.MICROSECOND, "Europe/Rome")),
                    new Field(
                            "text",
                            new FieldType(
                                    true, new ArrowType.LargeUtf8(), null, Map.of("ARROW:extension:name", "shop.sku")),
                            null),
                    new Field("pair", FieldType.nullable(new ArrowType.FixedSizeList(2)), List.of(ELEMENT)),
                    new Field("many", FieldType.nullable(new ArrowType.LargeList()), List.of(ELEMENT)),
                    Field.nullable("k", new ArrowType.Int(64, true))),
            Map.of("owner", "me"));

    @TempDir
    Path folder;

    private final RootAllocator allocator = new RootAllocator();

    @AfterEach
    void noBufferHasLeaked() {
        allocator.close();
    }

    /** Writes a row of nulls and one of values, and returns them as text. */
    private String writeRich(WriteTarget target) throws IOException {
        try (VectorSchemaRoot root = VectorSchemaRoot.create(RICH, allocator);
                ArrowBatchWriter out = ArrowBatchWriter.to(target, RICH)) {
            root.allocateNew();
            ((DurationVector) root.getVector("wait")).setSafe(1, 90);
            ((TimeStampMicroTZVector) root.getVector("at")).setSafe(1, 7);
            ((LargeVarCharVector) root.getVector("text")).setSafe(1, Utf8.encode("é"));
            FixedSizeListVector pair = (FixedSizeListVector) root.getVector("pair");
            pair.setNotNull(1);
            ((BigIntVector) pair.getDataVector()).setSafe(3, 5);
            LargeListVector many = (LargeListVector) root.getVector("many");
            ((BigIntVector) many.getDataVector()).setSafe((int) many.startNewValue(1), 6);
            many.endValue(1, 1);
            root.setRowCount(2);
            out.write(root);
            out.commit();
            return root.contentToTSVString();
        }
    }

    @Test
    void typesAndMetadataComeBackFromAFileAndFromPartitions() throws IOException {
        Path file = folder.resolve("a.parquet");
        Path lake = folder.resolve("lake");
        String rows = writeRich(ParquetWriter.to(file));
        writeRich(DatasetWriter.to(lake).partitionBy("k"));
        assertThat(rows).contains("PT1M30S\t7\té\t[null,5]\t[6]");
        for (Path path : List.of(file, lake)) {
            try (Dataset dataset = Dataset.open(path);
                    ArrowReader reader = ArrowScanReader.open(dataset.scan(), allocator)) {
                assertThat(reader.loadNextBatch()).isTrue();
                assertThat(reader.getVectorSchemaRoot().getSchema()).isEqualTo(RICH);
                assertThat(reader.getVectorSchemaRoot().contentToTSVString()).isEqualTo(rows);
            }
        }
    }

    @Test
    void aSelectionWithoutRowsHasTheSameTypes() throws IOException {
        writeRich(DatasetWriter.to(folder).partitionBy("k"));
        try (Dataset dataset = Dataset.open(folder);
                ArrowReader reader =
                        ArrowScanReader.open(dataset.scan().select("at", "wait").where("k = 1"), allocator)) {
            assertThat(reader.getVectorSchemaRoot().getSchema().getFields())
                    .containsExactly(RICH.findField("at"), RICH.findField("wait"));
        }
    }

    private VectorSchemaRoot waiting(TimeUnit unit, long count) {
        DurationVector wait = new DurationVector("wait", FieldType.nullable(new ArrowType.Duration(unit)), allocator);
        wait.setSafe(0, count);
        wait.setValueCount(1);
        return VectorSchemaRoot.of(wait);
    }

    @Test
    void anAppendTakesTheDatasetsUnitAndAWriterKeepsToItsOwn() throws IOException {
        DatasetWriter lake = DatasetWriter.to(folder).mode(SaveMode.APPEND);
        try (VectorSchemaRoot millis = waiting(TimeUnit.MILLISECOND, 5000);
                VectorSchemaRoot seconds = waiting(TimeUnit.SECOND, 5)) {
            for (VectorSchemaRoot root : List.of(millis, seconds)) {
                try (ArrowBatchWriter out = ArrowBatchWriter.to(lake, root.getSchema())) {
                    assertThatThrownBy(() -> out.write(root.equals(millis) ? seconds : millis))
                            .isInstanceOf(SchemaException.class);
                    out.write(root);
                    out.commit();
                }
            }
        }
        List<Object> read = new ArrayList<>();
        try (Dataset dataset = Dataset.open(folder);
                ArrowReader reader = ArrowScanReader.open(dataset.scan(), allocator)) {
            while (reader.loadNextBatch()) {
                read.add(reader.getVectorSchemaRoot().getVector(0).getObject(0));
            }
        }
        assertThat(read).containsExactly(Duration.ofSeconds(5), Duration.ofSeconds(5));
    }

    /** Two rows, which pandas labels 5 and 6. */
    private Path withPandasRange() throws IOException {
        record Row(long n) {}
        String pandas = "{\"index_columns\": [{\"kind\": \"range\", \"name\": \"day\", \"start\": 5, \"stop\": 7,"
                + " \"step\": 1}], \"columns\": []}";
        Path path = folder.resolve("a.parquet");
        ParquetWriter.to(path, WriteOptions.defaults().withMetadata("pandas", pandas))
                .writeAll(Row.class, List.of(new Row(1), new Row(2)));
        return path;
    }

    @Test
    void aPandasRangeDoesNotLabelRowsInAnotherOrder() throws IOException {
        try (ParquetReader file = ParquetReader.open(withPandasRange())) {
            Scan all = file.scan();
            for (Scan scan : List.of(
                    all, all.take(1, 0), all.take(0, 0), all.top(2, "n desc").select("n"))) {
                try (ArrowReader in = ArrowScanReader.open(scan, allocator)) {
                    Map<String, String> metadata =
                            in.getVectorSchemaRoot().getSchema().getCustomMetadata();
                    assertThat(metadata.toString().contains("day")).isEqualTo(scan.equals(all));
                }
            }
        }
    }

    @Test
    void aPandasRangeLabelsACopyOfAllRowsButNotOfSome() throws IOException {
        Path path = withPandasRange();
        for (int least : new int[] {1, 2}) {
            Path lake = folder.resolve("lake" + least);
            try (ParquetReader file = ParquetReader.open(path);
                    ArrowReader in = ArrowScanReader.open(file.scan().where("n >= " + least), allocator);
                    ArrowBatchWriter out = ArrowBatchWriter.to(
                            DatasetWriter.to(lake), in.getVectorSchemaRoot().getSchema())) {
                while (in.loadNextBatch()) {
                    out.write(in.getVectorSchemaRoot());
                }
                assertThat(out.commit()).hasSize(1);
            }
            try (Dataset copy = Dataset.open(lake);
                    ArrowReader in = ArrowScanReader.open(copy.scan(), allocator)) {
                in.loadNextBatch();
                assertThat(in.getVectorSchemaRoot().contentToTSVString())
                        .isEqualTo(least == 1 ? "n\tday\n1\t5\n2\t6\n" : "n\n2\n");
            }
        }
    }

    @Test
    void aSchemaThatIsDamagedOrOfOtherColumnsIsIgnored() throws IOException {
        record Row(String at) {}
        String other = Base64.getEncoder().encodeToString(RICH.serializeAsMessage());
        for (String text : List.of("not Base64!", "/////////38AAAAA", other.substring(0, 200), other)) {
            Path path = folder.resolve("a.parquet");
            ParquetWriter.to(path, WriteOptions.defaults().withMetadata("ARROW:schema", text))
                    .overwrite()
                    .writeAll(Row.class, List.of(new Row("x")));
            try (ParquetReader file = ParquetReader.open(path);
                    ArrowReader reader = ArrowScanReader.open(file.scan(), allocator)) {
                assertThat(reader.loadNextBatch()).isTrue();
                assertThat(reader.getVectorSchemaRoot().getVector("at").getObject(0))
                        .hasToString("x");
            }
        }
    }
}

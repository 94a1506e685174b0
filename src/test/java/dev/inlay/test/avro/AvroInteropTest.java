package dev.inlay.test.avro;

import static dev.inlay.test.avro.RandomAvro.parse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.avro.Avro;
import dev.inlay.avro.AvroModel;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.input.ImportOptions;
import dev.inlay.dataset.input.Input;
import dev.inlay.reader.ParquetReader;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WrittenFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AvroInteropTest {
    private static final Map<String, String> THREE_LEVELS = Map.of("parquet.avro.write-old-list-structure", "false");

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 25);
    }

    private static List<GenericRecord> random(int seed, boolean nullElements) throws IOException {
        RandomAvro random = new RandomAvro(seed, nullElements);
        return random.records(random.schema(), seed % 20 == 0 ? 1200 : 25);
    }

    private Path write(List<GenericRecord> records) throws IOException {
        Path file = folder.resolve("inlay.parquet");
        ParquetWriter.to(file).writeAll(AvroModel.of(records.get(0).getSchema()), records);
        return file;
    }

    private Path container(String name, List<GenericRecord> records) throws IOException {
        Path file = folder.resolve(name);
        try (DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
            out.create(records.get(0).getSchema(), file.toFile());
            for (GenericRecord record : records) {
                out.append(record);
            }
        }
        return file;
    }

    private static void assertInlayReads(Path file, List<GenericRecord> records) throws IOException {
        assertThat(ParquetReader.readAll(file, AvroModel.of(records.get(0).getSchema())))
                .isEqualTo(records);
        assertThat(ParquetReader.readAll(file, AvroModel.ofFileSchema())).isEqualTo(records);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void bothLibrariesReadWhatInlayWrites(int seed) throws IOException {
        List<GenericRecord> records = random(seed, true);
        Path file = write(records);

        assertInlayReads(file, records);
        assertThat(RandomAvro.reencoded(ParquetAvro.read(file, GenericData.get())))
                .isEqualTo(records);
        Path own = ParquetAvro.write(folder.resolve("own.parquet"), records, THREE_LEVELS);
        assertThat(ParquetAvro.read(file, null))
                .hasToString(ParquetAvro.read(own, null).toString());
        assertInlayReads(own, records);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void inlayReadsTheTwoLevelListsOfParquetAvro(int seed) throws IOException {
        List<GenericRecord> records = random(seed, false);
        assertInlayReads(ParquetAvro.write(folder.resolve("old.parquet"), records, Map.of()), records);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void javaValuesOfLogicalTypesAreWrittenBackAsTheyWereRead(int seed) throws IOException {
        List<GenericRecord> records = random(seed, true);
        Schema schema = records.get(0).getSchema();
        List<GenericRecord> converted =
                ParquetReader.readAll(write(records), AvroModel.of(schema).withStandardConversions());
        Path again = folder.resolve("again.parquet");
        ParquetWriter.to(again).writeAll(AvroModel.of(schema), converted);

        // Two branches of a union may have one Java class, so only the values can be compared.
        assertThat(ParquetReader.readAll(again, AvroModel.of(schema).withStandardConversions()))
                .hasToString(converted.toString());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anAvroFileKeepsItsSchemaAndRecordsInParquetAndBack(int seed) throws IOException {
        List<GenericRecord> records = random(seed, true);
        Path file = folder.resolve("imported.parquet");
        ParquetWriter.to(file).writeAll(Avro.source(container("in.avro", records)));
        assertThat(RandomAvro.reencoded(ParquetAvro.read(file, GenericData.get())))
                .isEqualTo(records);

        Path back = folder.resolve("back.avro");
        try (ParquetReader reader = ParquetReader.open(file)) {
            assertThat(Avro.write(reader.scan(), back)).isEqualTo(records.size());
        }
        try (DataFileReader<GenericRecord> in = new DataFileReader<>(back.toFile(), new GenericDatumReader<>())) {
            assertThat(in.getSchema()).hasToString(records.get(0).getSchema().toString());
            List<GenericRecord> read = new ArrayList<>();
            in.forEach(read::add);
            assertThat(read).isEqualTo(records);
        }
    }

    private static GenericRecord record(String fields, Object... values) {
        GenericRecord record = new GenericData.Record(parse("{'type':'record','name':'R','fields':[" + fields + "]}"));
        IntStream.range(0, values.length).forEach(i -> record.put(i, values[i]));
        return record;
    }

    private static final String TAGS = "{'name':'tags','type':{'type':'array','items':'string'}}";

    @Test
    void nullFieldsAndBigDecimalsAreTheSameRecordsFromObjectsAndPlainValuesFromFiles() throws IOException {
        Schema big = LogicalTypes.bigDecimal().addToSchema(Schema.create(Schema.Type.BYTES));
        ByteBuffer bytes =
                new Conversions.BigDecimalConversion().toBytes(new BigDecimal("1.50"), big, big.getLogicalType());
        List<GenericRecord> records = List.of(record(
                "{'name':'none','type':'null'},{'name':'big','type':" + big + "}," + TAGS, null, bytes, List.of("a")));
        Path file = write(records);
        assertInlayReads(file, records);
        assertThat(RandomAvro.reencoded(ParquetAvro.read(file, GenericData.get())))
                .isEqualTo(records);

        Path imported = folder.resolve("imported.parquet");
        ParquetWriter.to(imported).writeAll(Avro.source(container("in.avro", records)));
        assertThat(ParquetAvro.read(imported, null))
                .hasToString("[{\"none\": null, \"big\": \"1.50\", \"tags\": [\"a\"]}]");
    }

    @Test
    void listsStayListsWhenAnImportRetypesColumnsOrMovesThemIntoFolders() throws IOException {
        String fields = "{'name':'day','type':'int'},{'name':'n','type':'long'},{'name':'m','type':'long'}," + TAGS;
        Path in = container("in.avro", List.of(record(fields, 1, 2L, 3L, List.of("a"))));
        List<WrittenFile> files = DatasetWriter.to(folder.resolve("out"))
                .partitionBy("day")
                .writeAll(Avro.source(
                        in, ImportOptions.defaults().withType("n", "string").withType("m", "int8")));

        assertThat(ParquetAvro.read(folder.resolve("out").resolve(files.get(0).name()), null))
                .hasToString("[{\"n\": \"2\", \"m\": 3, \"tags\": [\"a\"]}]");
    }

    @Test
    void theManualsSettingsLetParquetAvroReadOtherListsAndProjections() throws IOException {
        record Post(List<String> tags) {}
        Path plain = folder.resolve("plain.parquet");
        ParquetWriter.to(plain).writeAll(Post.class, List.of(new Post(List.of("a"))));
        String tags = "[{\"tags\": [\"a\"]}]";
        assertThat(ParquetAvro.read(plain, null, Map.of("parquet.avro.add-list-element-records", "false")))
                .hasToString(tags);

        Path file = write(List.of(record("{'name':'id','type':'int'}," + TAGS, 1, List.of("a"))));
        String projection = record(TAGS).getSchema().toString();
        Map<String, String> settings = new HashMap<>(THREE_LEVELS);
        settings.putAll(Map.of("parquet.avro.projection", projection, "parquet.avro.read.schema", projection));
        assertThat(ParquetAvro.read(file, null, settings)).hasToString(tags);
    }

    @Test
    void anInvalidDefaultOfAnOldSchemaStopsNoReader() throws IOException {
        String text = "{'type':'record','name':'R','fields':[{'name':'n','type':'int','default':null}," + TAGS + "]}";
        Schema schema = new Schema.Parser().setValidateDefaults(false).parse(text.replace('\'', '"'));
        List<GenericRecord> records = List.of(new GenericRecordBuilder(schema)
                .set("n", 1)
                .set("tags", List.of("a"))
                .build());
        Path imported = folder.resolve("imported.parquet");
        ParquetWriter.to(imported).writeAll(Avro.source(container("in.avro", records)));
        assertThat(ParquetAvro.read(imported, null)).hasToString(records.toString());

        try (ParquetReader reader = ParquetReader.open(write(records))) {
            assertThat(reader.scan().select("n").toList(AvroModel.ofFileSchema()))
                    .hasToString("[{\"n\": 1}]");
        }
    }

    @Test
    void filesWhoseEnumsDifferAreImportedAsText() throws IOException {
        List<Path> files = new ArrayList<>();
        for (String symbol : List.of("A", "B")) {
            GenericRecord record = record(
                    "{'name':'e','type':{'type':'enum','name':'E','symbols':['" + symbol + "']}}," + TAGS,
                    null,
                    List.of("a"));
            record.put(
                    0,
                    new GenericData.EnumSymbol(record.getSchema().getField("e").schema(), symbol));
            files.add(container(symbol + ".avro", List.of(record)));
        }
        Path file = folder.resolve("both.parquet");
        ParquetWriter.to(file).writeAll(Avro.source(Input.of(files)));

        String expected = "[{\"e\": \"A\", \"tags\": [\"a\"]}, {\"e\": \"B\", \"tags\": [\"a\"]}]";
        assertThat(ParquetAvro.read(file, null)).hasToString(expected);
        assertThat(ParquetReader.readAll(file, AvroModel.ofFileSchema())).hasToString(expected);
    }

    @Test
    void theUuidAndInt96ColumnsOfParquetAvroAreRead() throws IOException {
        GenericRecord record = record(
                "{'name':'id','type':{'type':'string','logicalType':'uuid'}},{'name':'at','type':{'type':'fixed','name':'T','size':12}}",
                new UUID(1, 2).toString());
        // Midnight of the Julian day 2,440,589.
        record.put(1, new GenericData.Fixed(record.getSchema().getField("at").schema(), new byte[] {
            0, 0, 0, 0, 0, 0, 0, 0, (byte) 0x8D, 0x3D, 0x25, 0
        }));
        Path file = ParquetAvro.write(
                folder.resolve("options.parquet"),
                List.of(record),
                Map.of("parquet.avro.write-parquet-uuid", "true", "parquet.avro.writeFixedAsInt96", "at"));

        assertInlayReads(file, List.of(record));
        Schema times = record("{'name':'at','type':{'type':'long','logicalType':'timestamp-millis'}}")
                .getSchema();
        assertThat(ParquetReader.readAll(file, AvroModel.of(times)).get(0).get(0))
                .isEqualTo(86_400_000L);
    }

    @Test
    void duckDbReadsDecimalsOnBytesAndOnFixed() throws IOException, SQLException {
        String digits = "'logicalType':'decimal','precision':9,'scale':2}}";
        BigDecimal value = new BigDecimal("-1234.56");
        Path file = write(List.of(record(
                "{'name':'a','type':{'type':'bytes'," + digits
                        + ",{'name':'b','type':{'type':'fixed','name':'F','size':11," + digits,
                value,
                value)));
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery("SELECT a, b FROM '" + file + "' WHERE a < 0 AND b < 0")) {
            assertThat(rows.next()).isTrue();
            assertThat(List.of(rows.getBigDecimal(1), rows.getBigDecimal(2))).containsOnly(value);
        }
    }
}

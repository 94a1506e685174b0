package dev.inlay.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RecordWriter;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AvroModelTest {
    private static final String MILLIS = "{'type':'long','logicalType':'timestamp-millis'}";
    private static final String POINT = "{'type':'record','name':'P','fields':[{'name':'a','type':'int','default':0}]}";
    private static final String OTHER = POINT.replace("'P'", "'Q'");

    private static boolean trapWasLoaded;

    @TempDir
    Path folder;

    private int files;

    /** A class for a file's schema to name. */
    public static final class Trap {
        static {
            trapWasLoaded = true;
        }

        public Trap(String text) {}
    }

    private static Schema record(String fields) {
        return new Schema.Parser().parse(("{'type':'record','name':'R','fields':[" + fields + "]}").replace('\'', '"'));
    }

    private static Schema x(String type) {
        return record("{'name':'x','type':" + type + "}");
    }

    private static GenericRecord fromJson(Schema schema, String json) {
        try {
            return new GenericDatumReader<GenericRecord>(schema)
                    .read(null, DecoderFactory.get().jsonDecoder(schema, json.replace('\'', '"')));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static GenericRecord holding(Schema schema, Object value) {
        GenericRecord record = new GenericData.Record(schema);
        record.put(0, value);
        return record;
    }

    private Path nextFile() {
        return folder.resolve(files++ + ".parquet");
    }

    private Path write(Schema schema, String... rows) throws IOException {
        Path file = nextFile();
        ParquetWriter.to(file).writeAll(AvroModel.of(schema), Stream.of(rows).map(row -> fromJson(schema, row)));
        return file;
    }

    private static String read(Path path, AvroModel<GenericRecord> model) throws IOException {
        try (Dataset dataset = Dataset.open(path)) {
            return dataset.scan().toList(model).toString().replace('"', '\'');
        }
    }

    private static String read(Path path, Schema reader) throws IOException {
        return read(path, AvroModel.of(reader));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'int' | 7 | 'long'
            'int' | 16777217 | 'float'
            'long' | -7 | 'double'
            'float' | 0.1 | 'double'
            'string' | 'é' | 'bytes'
            'bytes' | 'abc' | 'string'
            'int' | 7 | ['null','string','long']
            'int' | 7 | ['double','int']
            'null' | null | ['null','int']
            ['null','int'] | {'int':7} | 'long'
            ['int','string'] | {'string':'a'} | ['null','string']
            ['int','string'] | {'int':7} | ['string','null','double']
            ['string','bytes'] | {'bytes':'a'} | ['bytes','string']
            [<P>,<Q>] | {'Q':{'a':1}} | [<Q>,<P>]
            [<P>,'int'] | {'P':{'a':1}} | [<Q>,{'type':'record','name':'N','aliases':['P'],'fields':[{'name':'a','type':'long'}]}]
            <Q> | {'a':1} | [<P>,<Q>]
            <P> | {'a':1} | {'type':'record','name':'P','fields':[{'name':'b','type':'long','aliases':['a']}]}
            <P> | {'a':1} | {'type':'record','name':'P','fields':[{'name':'b','type':{'type':'map','values':<Q>},'default':{'k':{'a':2}}}]}
            ['null',<P>] | null | ['null',{'type':'record','name':'P','fields':[{'name':'b','type':['string','null'],'default':'d'}]}]
            ['null',<P>] | {'P':{'a':1}} | ['null',{'type':'record','name':'P','fields':[{'name':'b','type':['string','null'],'default':'d'}]}]
            {'type':'record','name':'M','fields':[{'name':'member0','type':['null','int']}]} | {'member0':null} | {'type':'record','name':'M','fields':[{'name':'member0','type':['null','long']}]}
            {'type':'array','items':'int'} | [1,2] | {'type':'array','items':['null','double']}
            {'type':'enum','name':'E','symbols':['A','B']} | 'B' | {'type':'enum','name':'E','symbols':['B','C']}
            {'type':'enum','name':'E','symbols':['A','B']} | 'A' | {'type':'enum','name':'E','symbols':['B','C'],'default':'C'}
            """)
    void aReadersSchemaGivesWhatAvroGives(String written, String value, String wanted) throws IOException {
        Schema writer = x(written.replace("<P>", POINT).replace("<Q>", OTHER));
        Schema reader = x(wanted.replace("<P>", POINT).replace("<Q>", OTHER));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Encoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
        new GenericDatumWriter<>(writer).write(fromJson(writer, "{'x':" + value + "}"), encoder);
        GenericRecord expected = new GenericDatumReader<GenericRecord>(
                        writer, reader, new GenericData().setFastReaderEnabled(false))
                .read(null, DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null));

        assertThat(ParquetReader.readAll(write(writer, "{'x':" + value + "}"), AvroModel.of(reader)))
                .containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'long' | 1 | 'int' | Column 'x' is int64, which cannot be read as Avro's int
            'double' | 1 | 'float' | cannot be read as Avro's float
            {'type':'fixed','name':'F','size':1} | 'a' | {'type':'fixed','name':'F','size':2} | is fixed(1)
            {'type':'int','logicalType':'date'} | 1 | {'type':'long','logicalType':'timestamp-millis'} | is date
            {'type':'long','logicalType':'local-timestamp-millis'} | 1 | {'type':'long','logicalType':'timestamp-millis'} | is local timestamp
            <P> | {'a':1} | {'type':'record','name':'P','fields':[{'name':'b','type':'int'}]} | The Avro field 'x.b' has no default
            ['null','int'] | null | 'int' | Row 0, column 'x': null, which int cannot hold
            [<P>,<Q>] | {'Q':{'a':1}} | ['null',<P>] | Row 0, column 'x': the reader's schema has no branch for Q
            'string' | 'B' | {'type':'enum','name':'E','symbols':['A']} | Row 0, column 'x': 'B' is not a symbol of E
            'bytes' | '\\u00ff' | 'string' | not UTF-8
            {'type':'long','logicalType':'timestamp-micros'} | 1 | {'type':'long','logicalType':'timestamp-millis'} | is finer than
            {'type':'bytes','logicalType':'decimal','precision':3,'scale':2} | 'a' | {'type':'bytes','logicalType':'decimal','precision':3,'scale':1} | 0.97 does not fit
            {'type':'bytes','logicalType':'decimal','precision':3,'scale':0} | 'a' | {'type':'bytes','logicalType':'decimal','precision':1,'scale':0} | 97 does not fit
            """)
    void whatAReadersSchemaCannotHoldIsRefused(String written, String value, String wanted, String message)
            throws IOException {
        Path file = write(x(written.replace("<P>", POINT).replace("<Q>", OTHER)), "{'x':" + value + "}");
        assertThatThrownBy(() -> read(file, x(wanted.replace("<P>", POINT))))
                .isInstanceOfAny(SchemaException.class, InvalidValueException.class)
                .hasMessageContaining(message);
    }

    @Test
    void otherUnitsAndScalesKeepTheValue() throws IOException {
        String decimal = "{'name':'d','type':{'type':'bytes','logicalType':'decimal','precision':9,'scale':%d}}";
        Path file =
                write(record("{'name':'t','type':" + MILLIS + "}," + decimal.replace("%d", "2")), "{'t':-1,'d':'a'}");
        Schema reader =
                record("{'name':'t','type':" + MILLIS.replace("millis", "micros") + "}," + decimal.replace("%d", "4"));

        GenericRecord read = ParquetReader.readAll(file, AvroModel.of(reader).withStandardConversions())
                .get(0);
        assertThat(read.get("t")).isEqualTo(Instant.ofEpochMilli(-1));
        assertThat(read.get("d")).isEqualTo(new BigDecimal("0.9700"));
    }

    @Test
    void aFailureNamesItsRow() throws IOException {
        Path file = write(
                x("{'type':'array','items':['null','int']}"),
                "{'x':[{'int':1},{'int':2}]}",
                "{'x':[]}",
                "{'x':[null]}");
        assertThatThrownBy(() -> read(file, x("{'type':'array','items':'int'}")))
                .hasMessageStartingWith("Row 2, column 'x'");
    }

    @Test
    void onlyTheNamedColumnsAreRead() throws IOException {
        String items =
                "{'name':'items','type':{'type':'array','items':{'type':'record','name':'I','fields':[%s{'name':'b','type':'int'}]}}}";
        Schema writer = record("{'name':'id','type':'int'}," + items.replace("%s", "{'name':'a','type':'int'},"));
        Schema reader = record(items.replace("%s", ""));

        assertThat(AvroModel.of(reader)
                        .bind(AvroModel.of(writer).schema(), key -> List.of())
                        .columns())
                .map(ColumnPath::names)
                .containsExactly(List.of("items", "list", "element", "b"));
        assertThat(read(write(writer, "{'id':1,'items':[{'a':2,'b':3}]}"), reader))
                .isEqualTo("[{'items': [{'b': 3}]}]");
    }

    @Test
    void eachFileOfADatasetIsResolvedByItsOwnSchema() throws IOException {
        write(record("{'name':'old','type':'int'}"), "{'old':1}");
        write(record("{'name':'now','type':'int'},{'name':'added','type':'string'}"), "{'now':2,'added':'a'}");
        Schema reader = record(
                "{'name':'now','type':'long','aliases':['old']},{'name':'added','type':['string','null'],'default':'d'}");

        assertThat(read(folder, reader)).isEqualTo("[{'now': 1, 'added': 'd'}, {'now': 2, 'added': 'a'}]");
        assertThat(read(folder, AvroModel.ofFileSchema()))
                .isEqualTo("[{'old': 1, 'now': null, 'added': null}, {'old': null, 'now': 2, 'added': 'a'}]");

        write(
                record("{'name':'now','type':'int'},{'name':'added','type':['null','string']}"),
                "{'now':3,'added':null}");
        assertThatThrownBy(() -> read(folder, reader))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("'added' is missing from some files");
    }

    @Test
    void unionsWhoseMembersDifferBetweenFilesAreNotMixedUp() throws IOException {
        Schema first = x("[" + POINT + "," + OTHER + "]");
        write(first, "{'x':{'P':{'a':1}}}");
        write(x("[" + OTHER + "," + POINT + "]"), "{'x':{'Q':{'a':1}}}");
        assertThatThrownBy(() -> read(folder, first))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("different types in different files");
    }

    @Test
    void theFilesSchemaFollowsPartitionsAndSelections() throws IOException {
        Schema schema = record("{'name':'day','type':'string'},{'name':'u','type':['int','string'],'doc':'Kept.'}");
        DatasetWriter.to(folder)
                .partitionBy("day")
                .writeAll(AvroModel.of(schema), List.of(fromJson(schema, "{'day':'d','u':{'int':1}}")));

        assertThat(read(folder, schema)).isEqualTo("[{'day': 'd', 'u': 1}]");
        try (Dataset dataset = Dataset.open(folder)) {
            assertThat(dataset.scan().toList(AvroModel.ofFileSchema()).get(0).get("day"))
                    .hasToString("d");
            GenericRecord some =
                    dataset.scan().select("u").toList(AvroModel.ofFileSchema()).get(0);
            assertThat(some.get("u")).isEqualTo(1);
            assertThat(some.getSchema().getFields()).map(Schema.Field::doc).containsExactly("Kept.");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "\"int\"",
                "{\"type\":\"record\",\"name\":\"R\",\"fields\":[{\"name\":\"n\",\"type\":\"R\"}]}"
            })
    void columnsWithoutASoundAvroSchemaGetOne(String stored) throws IOException {
        var columns = dev.inlay.schema.Schema.of(
                Field.required("n", Type.integer(64, false)),
                Field.optional("m", Type.map(Type.int32(), Type.uuid())),
                Field.required("price", Type.decimal(5, 2)),
                Field.required(
                        "u",
                        Type.struct(
                                Field.optional("member0", Type.int32()), Field.optional("member1", Type.string()))));
        BatchBuilder rows = new BatchBuilder(columns);
        rows.appendRow(List.of(
                BigInteger.ONE.shiftLeft(63),
                Map.of(1, new UUID(0, 1)),
                new BigDecimal("1.50"),
                Map.of("member1", "a")));
        Path file = nextFile();
        try (BatchWriter out = ParquetWriter.to(file).batches(columns, Map.of(StoredSchemas.KEY, stored))) {
            out.write(rows.build());
            out.commit();
        }

        assertThat(read(file, AvroModel.ofFileSchema().withStandardConversions()))
                .isEqualTo(
                        "[{'n': 9223372036854775808, 'm': [{'key': 1, 'value': '00000000-0000-0000-0000-000000000001'}],"
                                + " 'price': 1.50, 'u': {'member0': null, 'member1': 'a'}}]");
        assertThat(read(file, record("{'name':'u','type':['string','long']}"))).isEqualTo("[{'u': 'a'}]");
    }

    @Test
    void noClassThatAFileNamesIsLoaded() throws IOException {
        String trap = "dev.inlay.avro.AvroModelTest$Trap";
        Schema schema = x("{'type':'map','java-key-class':'" + trap + "','values':{'type':'string','java-class':'"
                + trap + "'}}");
        Path file = nextFile();
        ParquetWriter.to(file).writeAll(AvroModel.of(schema), List.of(holding(schema, Map.of("k", "v"))));

        assertThat(ParquetReader.readAll(file, AvroModel.ofFileSchema()).get(0).get(0))
                .isEqualTo(Map.of(new Utf8("k"), new Utf8("v")));
        try (ParquetReader reader = ParquetReader.open(file)) {
            assertThat(Avro.write(reader.scan(), OutputStream.nullOutputStream()))
                    .isEqualTo(1);
        }
        assertThat(trapWasLoaded).isFalse();
    }

    @Test
    void theFilesOwnEnumNeverReplacesAValueByItsDefault() throws IOException {
        Schema schema = x("{'type':'enum','name':'E','symbols':['A'],'default':'A'}");
        Path file = nextFile();
        ParquetWriter.to(file, WriteOptions.defaults().withMetadata(StoredSchemas.KEY, schema.toString()))
                .writeAll(AvroModel.of(x("'string'")), List.of(holding(x("'string'"), "B")));

        assertThat(read(file, schema)).isEqualTo("[{'x': 'A'}]");
        assertThatThrownBy(() -> read(file, AvroModel.ofFileSchema())).hasMessageContaining("'B' is not a symbol of E");
    }

    @Test
    void decimalsJoinADatasetThatHoldsThemAsIntegers() throws IOException {
        try (RowWriter out =
                DatasetWriter.to(folder).rows(dev.inlay.schema.Schema.of(Field.required("x", Type.decimal(9, 2))))) {
            out.set("x", new BigDecimal("0.97")).endRow();
            out.commit();
        }
        Schema schema = x("{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}");
        DatasetWriter.to(folder)
                .mode(SaveMode.APPEND)
                .writeAll(AvroModel.of(schema), List.of(fromJson(schema, "{'x':'a'}")));

        assertThat(read(folder, AvroModel.of(schema).withStandardConversions()))
                .isEqualTo("[{'x': 0.97}, {'x': 0.97}]");
    }

    @Test
    void aRecursiveSchemaIsRefused() {
        assertThatThrownBy(() -> AvroModel.of(x("{'type':'array','items':['null','R']}")))
                .isInstanceOf(SchemaException.class)
                .hasMessage("the record R contains itself, in 'x', which no Parquet schema can");
    }

    @Test
    void aValueThatDoesNotFitIsRefusedAndTheWriterStaysUsable() throws IOException {
        Map<String, Object> wrong = Map.of(
                "'int'",
                1L << 40,
                "'long'",
                1.5,
                "'float'",
                0.1,
                "'string'",
                7,
                "['int','string']",
                true,
                "{'type':'enum','name':'E','symbols':['A']}",
                "B",
                "{'type':'map','values':'int'}",
                Map.of(1, 1),
                "{'type':'array','items':'int'}",
                Arrays.asList(1, null),
                MILLIS,
                Instant.ofEpochSecond(0, 1),
                POINT,
                holding(record("{'name':'b','type':'int'}"), 1));
        for (Map.Entry<String, Object> entry : wrong.entrySet()) {
            Schema schema =
                    x(entry.getKey().startsWith("[") ? "['null','int','string']" : "['null'," + entry.getKey() + "]");
            Path file = nextFile();
            try (RecordWriter<GenericRecord> out = ParquetWriter.to(file).records(AvroModel.of(schema))) {
                assertThatThrownBy(() -> out.write(holding(schema, entry.getValue())), entry.getKey())
                        .isInstanceOf(InvalidValueException.class)
                        .hasMessageContaining("Column 'x");
                out.write(holding(schema, null));
                out.commit();
            }
            assertThat(read(file, schema)).isEqualTo("[{'x': null}]");
        }
    }

    @Test
    void writingLeavesABufferAsItWasAndEachRecordReadGetsItsOwn() throws IOException {
        Schema schema = record("{'name':'b','type':'bytes'},{'name':'s','type':'string'}");
        ByteBuffer bytes =
                ByteBuffer.wrap(new byte[] {'a', 'b', 'c'}).position(1).slice().position(1);
        GenericRecord record = new GenericRecordBuilder(schema)
                .set("b", bytes)
                .set("s", "same")
                .build();
        GenericRecord readOnly = new GenericRecordBuilder(schema)
                .set("b", bytes.asReadOnlyBuffer())
                .set("s", "same")
                .build();
        Path file = nextFile();
        ParquetWriter.to(file).writeAll(AvroModel.of(schema), List.of(record, record, readOnly));

        List<GenericRecord> read = ParquetReader.readAll(file, AvroModel.of(schema));
        ((ByteBuffer) read.get(0).get("b")).put((byte) 'n');
        assertThat(read.subList(1, 3))
                .allSatisfy(each -> assertThat(each).hasToString("{\"b\": \"c\", \"s\": \"same\"}"));
    }
}

package dev.inlay.cli.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AvroTest {
    @TempDir
    Path folder;

    /** A file of records with the one field x, each in a block of its own. */
    private static byte[] avro(String type, String codec, List<String> values) throws IOException {
        String text = "{'type':'record','name':'R','fields':[{'name':'x','field-id':7,'type':" + type + "}]}";
        Schema schema = new Schema.Parser().parse(text.replace('\'', '"'));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<GenericData.Record> out =
                new DataFileWriter<>(new GenericDatumWriter<GenericData.Record>())) {
            out.setCodec(CodecFactory.fromString(codec)).create(schema, bytes);
            for (String value : values) {
                String json = ("{'x':" + value + "}").replace('\'', '"');
                out.append(new GenericDatumReader<GenericData.Record>(schema)
                        .read(null, DecoderFactory.get().jsonDecoder(schema, json)));
                out.sync();
            }
        }
        return bytes.toByteArray();
    }

    private Path save(byte[] bytes) {
        return Converted.save(folder, "in.avro", bytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'boolean' | true | boolean | true
            'int' | -5 | int32 | -5
            'float' | 0.1 | float | 0.1
            'null' | null | unknown | null
            ['null','string'] | {'string':'é'} | string | é
            ['double','null'] | null | double | null
            ['null','long','string'] | {'string':'1'} | struct<member0: int64, member1: string> | {member0=null, member1=1}
            {'type':'enum','name':'E','symbols':['A','B']} | 'B' | string | B
            {'type':'array','items':['null','int']} | [{'int':1},null] | list<int32> | [1, null]
            {'type':'map','values':{'type':'array','items':'long'}} | {'k':[1,2]} | map<string, list<int64>> | {k=[1, 2]}
            ['null',{'type':'record','name':'P','fields':[{'name':'a','type':'int'}]}] | {'P':{'a':1}} | struct<a: int32 not null> | {a=1}
            {'type':'int','logicalType':'date'} | -1 | date | 1969-12-31
            {'type':'int','logicalType':'time-millis'} | 1500 | time(millis) | 00:00:01.500
            {'type':'long','logicalType':'timestamp-nanos'} | 1 | timestamp(nanos) | 1970-01-01T00:00:00.000000001Z
            {'type':'long','logicalType':'local-timestamp-millis'} | -1 | local timestamp(millis) | 1969-12-31T23:59:59.999
            {'type':'bytes','logicalType':'decimal','precision':5,'scale':2} | '\u00ff' | decimal(5,2) | -0.01
            {'type':'fixed','name':'F','size':12,'logicalType':'decimal','precision':28,'scale':1} | '\\t!!!!!!!!!!!' | decimal(28,1) | 282541608966310321565211881.7
            {'type':'fixed','name':'F','size':16,'logicalType':'uuid'} | '0123456789abcdef' | uuid | 30313233-3435-3637-3839-616263646566
            {'type':'fixed','name':'F','size':12,'logicalType':'duration'} | '!!!!!!!!!!!!' | interval | Interval[months=555819297, days=555819297, millis=555819297]
            """)
    void typesAndValuesCarryOver(String avroType, String value, String type, String expected) throws IOException {
        Converted result = Converted.file(save(avro(avroType, "null", List.of(value, value))));
        assertThat(result.type("x")).isEqualTo(type);
        assertThat(result.schema().field(0).id()).isEqualTo(7);
        assertThat(result.column("x").stream().map(String::valueOf)).containsExactly(expected, expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"deflate", "snappy", "zstandard", "bzip2", "xz"})
    void everyCodecIsReadAlsoFromStandardInput(String codec) throws IOException {
        Path out = folder.resolve("out.parquet");
        Run run = Run.withInput(avro("'long'", codec, List.of("1", "2", "3")), "convert", "-", out);
        assertThat(Converted.of(run, out).column("x")).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aFileThatIsCutShortIsRefused() throws IOException {
        byte[] whole = avro("'string'", "null", List.of("'a'", "'bcd'"));
        for (int missing = 1; missing < 22; missing++) {
            assertThat(Converted.refusal(save(Arrays.copyOf(whole, whole.length - missing))))
                    .contains("cannot be read as Avro");
        }
        assertThat(Converted.refusal(save(Arrays.copyOf(whole, 30)))).contains("cannot be read as Avro");
        assertThat(Converted.file(save(avro("'int'", "null", List.of()))).rows())
                .isEmpty();
    }

    @Test
    void aDecimalIsNeverWrapped() throws IOException {
        String type = "{'type':'bytes','logicalType':'decimal','precision':5,'scale':0}";
        // The second is 2^64 + 1, which would wrap to 1.
        for (String bytes :
                List.of("'\\u0001\\u0000\\u0000\\u0000\\u0001'", "'\\u0001" + "\\u0000".repeat(7) + "\\u0001'")) {
            assertThat(Converted.refusal(save(avro(type, "null", List.of(bytes)))))
                    .contains("row 1");
        }
    }

    @Test
    void textThatIsNoUtf8IsRefused() throws IOException {
        byte[] bytes = avro("'string'", "null", List.of("'abc'"));
        bytes[bytes.length - DataFileConstants.SYNC_SIZE - 1] = (byte) 0xFF;
        assertThat(Converted.refusal(save(bytes))).contains("UTF-8");
    }

    @Test
    void aRecursiveSchemaIsRefused() throws IOException {
        assertThat(Converted.refusal(save(avro("['null','R']", "null", List.of("null")))))
                .contains("R contains itself");
    }

    @Test
    void aChosenTypeKeepsValuesOrFails() throws IOException {
        byte[] bytes = avro("'long'", "null", List.of("1", "300"));
        assertThat(Converted.file(save(bytes), "--type", "x=int16").column("x")).containsExactly(1, 300);
        assertThat(Converted.refusal(save(bytes), "--type", "x=int8")).contains("Row 2", "300");
    }
}

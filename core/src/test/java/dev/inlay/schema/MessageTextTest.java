package dev.inlay.schema;

import static dev.inlay.schema.SampleSchema.EVERY_TYPE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.LimitExceededException;
import dev.inlay.SchemaException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageTextTest {
    @Test
    void everyTypePrintsAsItWasParsed() {
        assertThat(Schema.parse(EVERY_TYPE)).hasToString(EVERY_TYPE);
    }

    @Test
    void keywordsMatchInAnyCaseAndOlderAnnotationsAreUnderstood() {
        assertThat(Schema.parse("MESSAGE m{Required BINARY group(utf8)=7;optional int64 T (TIMESTAMP_MICROS);"
                        + "optional int32 u (UINT_16); optional int32 d (DECIMAL(4));};"))
                .isEqualTo(Schema.of(
                        Field.required("group", Type.string()).withId(7),
                        Field.optional("T", Type.timestamp(TimeUnit.MICROS)),
                        Field.optional("u", Type.integer(16, false)),
                        Field.optional("d", Type.decimal(4, 0))));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "int32 a;|column 1: expected required, optional, repeated or '}' but found 'int32'",
                "required int a;|column 10: expected group, boolean, int32",
                "required int32 a }|column 18: expected ';' but found '}'",
                "required int32 a (STRING);|column 19: STRING cannot annotate INT32",
                "required int32 a (TEXT);|column 19: expected an annotation of a column",
                "required int32 a = x;|column 20: expected a number but found 'x'",
                "required group a (DATE) {}|column 19: expected LIST, MAP",
                "required int32 \"a;|column 16: the quote is not closed",
                "required int32 a;|column 18: expected required, optional, repeated or '}' but found the end",
                "} more|column 3: expected the end of the text"
            })
    void errorsPointAtTheirPlace(String line, String message) {
        assertThatThrownBy(() -> Schema.parse("message m {\n" + line))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("line 2, " + message);
    }

    @Test
    void aVariantsVersionFitsTheByteThatAFileHasForIt() {
        assertThatThrownBy(() -> Schema.parse("message m { required group v (VARIANT(257)) { required binary b; } }"))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("VARIANT(257)");
    }

    @Test
    void nestingIsLimited() {
        assertThatThrownBy(() -> Schema.parse("message m {" + "required group g {".repeat(100_000)))
                .isInstanceOf(LimitExceededException.class);
    }

    @Test
    void damagedTextParsesOrNamesItsLine() {
        Random random = new Random(9);
        for (int round = 0; round < 5_000; round++) {
            StringBuilder text = new StringBuilder(EVERY_TYPE);
            text.setCharAt(random.nextInt(text.length()), "{}(),;=\" \n\0x0-".charAt(random.nextInt(14)));
            text.setLength(round % 4 == 0 ? random.nextInt(text.length()) : text.length());
            Schema schema;
            try {
                schema = Schema.parse(text.toString());
            } catch (SchemaException e) {
                assertThat(e).hasMessageStartingWith("Schema text, line ");
                continue;
            }
            assertThat(Schema.parse(schema.toString())).isEqualTo(schema);
        }
    }
}

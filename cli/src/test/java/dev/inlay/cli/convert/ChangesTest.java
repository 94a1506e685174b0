package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever a conversion does to a value is refused or reported, wherever the value stands. */
class ChangesTest {
    private static final String FILLER = "x".repeat(1000);

    /** So many rows lie beyond the sample of a file, and of a stream. */
    private static final int PAST_FILE_SAMPLE = 2000;

    private static final int PAST_STREAM_SAMPLE = 35_000;

    @TempDir
    Path folder;

    private static String table(String early, int times, String late) {
        return "s,x\n" + (FILLER + ",\"" + early + "\"\n").repeat(times) + "s,\"" + late + "\"\n";
    }

    private Converted csv(String text, Object... options) {
        return Converted.text(folder, "in.csv", text, options);
    }

    private Run pipe(String text) {
        return Run.withInput(text.getBytes(UTF_8), "convert", "-", folder.resolve("out.parquet"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2    | 2,2
            2,2  | 2
            2,25 | 2
            """)
    void aCommaAmongCommasIsNoDecimalMarkUnlessEveryValueHasOne(String early, String late) {
        for (int times : List.of(1, PAST_FILE_SAMPLE)) {
            Converted result = csv(table(early, times, late));
            assertThat(result.column("x")).startsWith(early).endsWith(late);
            assertThat(result.notes()).contains("may be a list", "--decimal x=comma");
        }
        assertThat(pipe(table(early, PAST_STREAM_SAMPLE, late)).failed()).contains("'" + late + "'", "--type x=string");
    }

    @Test
    void decimalCommasAreReadWhereNothingSpeaksAgainstThem() {
        assertThat(csv(table("2,2", 1, "2,4")).column("x")).containsExactly(2.2, 2.4);
        assertThat(csv(table("2", 1, "2,4"), "--decimal", "x=comma").column("x"))
                .containsExactly(2.0, 2.4);
        assertThat(csv("list,x\n2,1.234\n\"2,4\",5.678\n").column("x"))
                .hasToString("[1.234, 5.678]")
                .hasOnlyElementsOfType(BigDecimal.class);
        assertThat(csv("s;x\na;2\nb;2,4\n").column("x")).containsExactly(2.0, 2.4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            250.5      | 250       | 250
            250.5      | 250.00    | 250.00
            0.5        | 1e3       | 1e3
            0.5        | .5        | .5
            5          | 1,234,567 | 1,234,567
            2,5        | 2,7       | 2,5
            2,55       | 2,75      | 2,55
            true       | TRUE      | TRUE
            2024-01-01 | 3 Jan 2024 | 3 Jan 2024
            2024-01-01T00:00:00Z | 2024-01-01T00:00:00+01:00 | 2024-01-01T00:00:00+01:00
            """)
    void aChangedSpellingIsNamedWithTheOptionThatKeepsIt(String early, String late, String shown) {
        for (int times : List.of(1, PAST_FILE_SAMPLE)) {
            Converted result = csv(table(early, times, late));
            assertThat(result.type("x")).isNotEqualTo("string");
            assertThat(result.notes()).contains("Column 'x'", "--type x=string keeps");
            assertThat(result.notes()).containsAnyOf("'" + shown + "'", "'" + early + "'");
        }
        Converted kept = csv(table(early, 1, late), "--type", "x=string");
        assertThat(kept.column("x")).containsExactly(early, late);
        assertThat(kept.notes()).doesNotContain("Column");
    }

    @Test
    void aChangeLateInAPipeIsNamedToo() {
        assertThat(pipe(table("250.5", PAST_STREAM_SAMPLE, "250.00")).err())
                .contains("'250.00' in line 35002 of standard input loses its spelling");
    }

    @Test
    void valuesThatComeBackAsTheyAreGetNoNote() {
        assertThat(csv("n,p,x,b,d,t\n-1,1.50,0.5,true,2024-01-01,2024-01-01 10:00:00\n2,-3.25,-2.0,false,,\n")
                        .notes())
                .startsWith("Wrote");
        assertThat(Converted.text(folder, "in.jsonl", "{\"x\":1}{\"x\":2.50}{\"x\":1e3}")
                        .notes())
                .startsWith("Wrote");
    }

    @Test
    void mixedJsonScalarsBecomeText() {
        for (int times : List.of(1, PAST_FILE_SAMPLE)) {
            for (List<String> order : List.of(List.of("\"Titanic\"", "1917"), List.of("1917", "\"Titanic\""))) {
                String early = "{\"s\":\"" + FILLER + "\",\"title\":" + order.get(0) + "}\n";
                Converted result =
                        Converted.text(folder, "in.jsonl", early.repeat(times) + "{\"title\":" + order.get(1) + "}");
                assertThat(result.type("title")).isEqualTo("string");
                assertThat(result.column("title")).containsOnly("Titanic", "1917");
                assertThat(result.notes()).contains("'1917'", "--type title=json");
            }
        }
        assertThat(Converted.text(folder, "in.jsonl", "{\"l\":[1.50,true,null]}")
                        .column("l"))
                .hasToString("[[1.50, true, null]]");
        String titles = ("{\"s\":\"" + FILLER + "\",\"title\":\"Up\"}\n").repeat(PAST_STREAM_SAMPLE);
        assertThat(pipe(titles + "{\"title\":1917}").err()).contains("'1917' in line 35001", "Wrote 35,001 rows");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            9007199254740993       | double | 9.007199254740992E15
            3.14159265358979323846 | double | 3.141592653589793
            16777217               | float  | 1.6777216E7
            0.123456789012         | float  | 0.12345679
            """)
    void aChosenFloatRoundsOnlyOnRequest(String value, String type, String nearest) {
        String json = "{\"x\":" + value + "}";
        for (Map.Entry<String, String> in : Map.of("in.csv", table("0.5", PAST_FILE_SAMPLE, value), "in.json", json)
                .entrySet()) {
            assertThat(Converted.failure(folder, in.getKey(), in.getValue(), "--type", "x=" + type))
                    .contains(value, "--round x");
            Converted result =
                    Converted.text(folder, in.getKey(), in.getValue(), "--type", "x=" + type, "--round", "x");
            assertThat(result.column("x")).last().hasToString(nearest);
            assertThat(result.notes()).contains("has rounded values", value);
        }
    }

    @Test
    void aFloatTakesEveryTextThatItPrintsAs() {
        assertThat(csv("x\n0.1\n0.100000001\n16777216\n3.4028235e38\n1.4e-45\n0\nNaN\n", "--type", "x=float")
                        .column("x"))
                .containsExactly(0.1f, 0.1f, 16777216f, Float.MAX_VALUE, Float.MIN_VALUE, 0f, Float.NaN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2024-03-31 02:30 Europe/Rome | yyyy-MM-dd HH:mm VV | timestamp
            2024-10-27 02:30 Europe/Rome | yyyy-MM-dd HH:mm VV | timestamp
            2024-01-01 +0100             | yyyy-MM-dd Z        | date
            2024-01-01 59                | yyyy-MM-dd ss       | date
            2024-01-01 PM                | yyyy-MM-dd a        | date
            +999999999-01-01             | uuuu-MM-dd          | date
            """)
    void aPatternDropsNoPartOfAValue(String value, String pattern, String type) {
        String text = "x\n" + value + "\n";
        assertThat(csv(text, "--date-format", "x=" + pattern).column("x")).containsExactly(value);
        assertThat(Converted.failure(folder, "in.csv", text, "--date-format", pattern, "--type", "x=" + type))
                .contains(value);
    }

    @Test
    void aPatternReadsZones() {
        assertThat(csv("x\n2024-07-01 02:30 Europe/Rome\n", "--date-format", "yyyy-MM-dd HH:mm VV")
                        .column("x"))
                .containsExactly(Instant.parse("2024-07-01T00:30:00Z"));
    }

    @Test
    void keysThatAChosenTypeMakesEqualAreRefused() {
        String schema =
                "message m { optional group m (MAP) { repeated group key_value { required int32 key; optional int32 value; } } }";
        assertThat(Converted.failure(folder, "in.json", "{\"m\":{\"1\":1,\"01\":2}}", "--schema", schema))
                .contains("twice");
        assertThat(Converted.text(folder, "in.json", "{\"m\":{\"1\":1,\"02\":2}}", "--schema", schema)
                        .column("m"))
                .containsExactly(Map.of(1, 1, 2, 2));
    }

    @Test
    void base64WithSpareBitsIsRefused() {
        assertThat(Converted.failure(folder, "in.csv", "x\nQR==\n", "--type", "x=binary"))
                .contains("'QR=='");
    }
}

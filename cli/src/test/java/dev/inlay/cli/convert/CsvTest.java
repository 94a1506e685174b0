package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.io.NumberOutput;

class CsvTest {
    private static final String CLEAN = "id,name,amount\n1,Zoë,1234.50\n2,\"b, c\",-2.25\n3,,3.00\n";

    @TempDir
    Path folder;

    private Converted csv(String text, Object... options) {
        return Converted.text(folder, "in.csv", text, options);
    }

    private String failure(String text, Object... options) {
        return Converted.failure(folder, "in.csv", text, options);
    }

    private static void assertClean(Converted result) {
        assertThat(result.rows().toString())
                .isEqualTo(
                        "[{id=1, name=Zoë, amount=1234.50}, {id=2, name=b, c, amount=-2.25}, {id=3, name=null, amount=3.00}]");
        assertThat(result.type("id") + " " + result.type("amount")).isEqualTo("int64 decimal(18,2)");
    }

    static Stream<String> savedFiles() {
        return Stream.of(
                CLEAN,
                "\uFEFF" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.strip(),
                "\n \n" + CLEAN.replace("\n", "\n\n") + "  \n,,\n,,\n",
                CLEAN.replace("\n", ",\n"),
                "Orders\n" + CLEAN,
                "Orders, by day\n\n" + CLEAN,
                "Orders,,\n,,\n" + CLEAN,
                "Orders,,\n" + CLEAN,
                "Exported,2024-01-01\nUser,ann\n\n" + CLEAN,
                "# made by a tool\n# version 2\n" + CLEAN,
                "\n".repeat(100_000) + CLEAN,
                "sep=;\nid;name;amount\n1;Zoë;1234.50\n2;b, c;-2.25\n3;;3.00\n",
                "id;name;amount\n1;Zoë;1.234,50\n2;b, c;-2,25\n3;;3,00\n",
                "id\tname\tamount\n1\tZoë\t1234.50\n2\tb, c\t-2.25\n3\t\t3.00\n",
                "id|name|amount\n1|Zoë|1234.50\n2|b, c|-2.25\n3||3.00\n",
                "id, name, amount\n1, Zoë, 1234.50\n2, \"b, c\", -2.25\n3, , 3.00\n",
                "id ,name ,amount \n 1 ,Zoë,1234.50 \n2,\"b, c\" ,-2.25\n3,,3.00\n",
                "\"id\";\"name\";\"amount\"\n\"1\";\"Zoë\";\"1,234.50\"\n\"2\";\"b, c\";\"-2.25\"\n\"3\";;\"3.00\"\n");
    }

    @ParameterizedTest
    @MethodSource("savedFiles")
    void filesAsPeopleSaveThemGiveTheCleanResult(String text) {
        assertClean(csv(text));
    }

    @Test
    void whatIsLeftOutIsNamed() {
        assertThat(csv("Orders\n" + CLEAN + ",,\n").notes())
                .contains("line 2 is taken for the header", "--skip", "1 row without", "--keep-empty-rows");
        assertThat(csv(CLEAN + ",,\n", "--keep-empty-rows").column("id")).containsExactly(1L, 2L, 3L, null);
        assertThat(csv("a\n1\n\n2\n", "--keep-empty-rows").column("a")).containsExactly(1L, null, 2L);
        assertClean(csv("a,b,\"c\nd,e,f\n" + CLEAN, "--skip", 2));
    }

    @Test
    void aHeaderWithGapsIsNoTitle() {
        assertThat(csv("a,b,\nx,y,z\nu,v,w\n").rows().toString())
                .isEqualTo("[{a=x, b=y, column_3=z}, {a=u, b=v, column_3=w}]");
        assertThat(csv(",a\n0,x\n").names()).containsExactly("column_1", "a");
        assertThat(failure("name\nSmith, John\nDoe, Jane\n")).contains("line 2 has 2 fields");
        assertThat(csv("name\nSmith, John\n", "--delimiter", "none").column("name"))
                .containsExactly("Smith, John");
    }

    @Test
    void namesAreMadeUnique() {
        Converted result = csv("a,a,,a_2,a\n1,2,3,4,5\n");
        assertThat(result.rows().toString()).isEqualTo("[{a=1, a_2_=2, column_3=3, a_2=4, a_3=5}]");
    }

    @Test
    void aFirstRowOfNumbersIsPointedOut() {
        assertThat(csv("1,x\n2,y\n").notes()).contains("--no-header");
        assertThat(csv("1,x\n2,y\n", "--no-header").column("column_1")).containsExactly(1L, 2L);
        assertThat(csv(
                                "1,x\n",
                                "--no-header",
                                "--schema",
                                "message m { required int32 n; optional binary s (STRING); }")
                        .rows()
                        .toString())
                .isEqualTo("[{n=1, s=x}]");
    }

    @Test
    void spacesAroundTextStayUnlessTrimmed() {
        Converted result = csv("a,b\n x ,\" y \"\n");
        assertThat(result.rows()).containsExactly(Map.of("a", " x ", "b", " y "));
        assertThat(result.notes()).contains("--trim");
        assertThat(csv("a,b\n x ,\" y \"\n", "--trim").rows()).containsExactly(Map.of("a", "x", "b", " y "));
    }

    @Test
    void raggedRowsAreRefusedOrKeptWhole() {
        assertThat(failure("a,b\n1,2\n\"x\ny\",2\n3\n")).contains("line 5 has 1 field,", "--ragged");
        assertThat(failure("a,b\n1,2\n3,4,5\n")).contains("line 3 has 3 fields");
        assertThat(csv("a,b\n1\n3,4,5\n", "--ragged").rows().toString())
                .isEqualTo("[{a=1, b=null, column_3=null}, {a=3, b=4, column_3=5}]");
    }

    @Test
    void brokenQuotesAreRefusedWithTheirLine() {
        assertThat(failure("a,b\n1,2\n3,\"x\n4,y\n"))
                .contains("line 3: a quote opens and never closes", "--quote none");
        assertThat(failure("a;b\n1;\"x\n2;\"y\"\n")).contains("line 2: text follows the closing quote");
        assertThat(failure("a,b\r\n" + "1,2\r\n".repeat(300_000) + "3,\"x")).contains("line 300002: a quote opens");
        assertThat(csv("a,b\n5\" disk,\"x\n", "--quote", "none").rows())
                .containsExactly(Map.of("a", "5\" disk", "b", "\"x"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " "})
    void recordsSurviveBeingCutIntoBlocks(String padding) {
        Random random = new Random(2);
        List<String> pieces = List.of("\"", "\n", "\r\n", "\r", ",", "é", "😀", "a", "text");
        List<Object> expected = new ArrayList<>();
        StringBuilder text = new StringBuilder("id,s,t\n");
        for (int row = 0; row < 60_000; row++) {
            StringBuilder value = new StringBuilder(row == 30_000 ? "long\n".repeat(300_000) : "");
            random.ints(random.nextInt(12), 0, pieces.size()).forEach(i -> value.append(pieces.get(i)));
            expected.add(value.toString());
            text.append(row)
                    .append(',')
                    .append(padding)
                    .append('"')
                    .append(value.toString().replace("\"", "\"\""));
            text.append("\",5\" é").append(pieces.get(1 + random.nextInt(3)));
        }
        Converted result = csv(text.toString());
        assertThat(result.column("s")).isEqualTo(expected);
        assertThat(result.column("t")).containsOnly("5\" é");
    }

    @Test
    void textIsUtf8UnlessToldOtherwise() {
        Path latin = Converted.save(folder, "in.csv", CLEAN.getBytes(ISO_8859_1));
        assertThat(Converted.refusal(latin)).contains("line 2", "0xEB", "--encoding");
        assertThat(Converted.refusal(latin, "--encoding", "US-ASCII")).contains("--encoding");
        assertClean(Converted.file(latin, "--encoding", "windows-1252"));
        for (String encoding : List.of("UTF-16", "UTF-16LE")) {
            Path wide = Converted.save(folder, "in.csv", CLEAN.getBytes(Charset.forName(encoding)));
            assertThat(Converted.refusal(wide)).contains("--encoding");
            assertClean(Converted.file(wide, "--encoding", encoding));
        }
        byte[] late = ("a\n" + "x\n".repeat(900_000) + "é\n").getBytes(ISO_8859_1);
        assertThat(Converted.refusal(Converted.save(folder, "in.csv", late))).contains("line 900002", "--encoding");
    }

    @Test
    void allMembersOfAGzipFileAreReadAndADamagedOneIsRefused() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        for (String line : CLEAN.split("(?<=\n)", -1)) {
            try (OutputStream member = new GZIPOutputStream(zipped)) {
                member.write(line.getBytes(UTF_8));
            }
        }
        byte[] bytes = zipped.toByteArray();
        assertClean(Converted.file(Converted.save(folder, "in.CSV.gz", bytes)));
        Path out = folder.resolve("piped.parquet");
        assertClean(Converted.of(Run.withInput(bytes, "convert", "-", out), out));
        assertThat(Converted.refusal(Converted.save(folder, "in.csv.gz", Arrays.copyOf(bytes, bytes.length - 15))))
                .contains("cannot be unzipped");
    }

    @Test
    void aHeaderAloneIsAnEmptyTableAndNothingAtAllAnError() {
        Converted result = csv("a,b");
        assertThat(result.names()).containsExactly("a", "b");
        assertThat(result.rows()).isEmpty();
        assertThat(failure("")).contains("is empty");
        assertThat(failure("\n,,\n\"\"\n")).contains("is empty");
    }

    @Test
    void theShortLoopsAgreeWithTheJdk() {
        Random random = new Random(3);
        List<Map<String, Object>> expected = new ArrayList<>();
        StringBuilder text = new StringBuilder("n,price,x,day,at,local\n");
        for (int row = 0; row < 20_000; row++) {
            long n = random.nextLong() >> random.nextInt(64);
            BigDecimal price = BigDecimal.valueOf(random.nextLong() >> (5 + random.nextInt(59)), 2);
            double x = (random.nextDouble() - 0.5) * Math.pow(10, random.nextInt(12) - 4);
            Instant at = Instant.ofEpochSecond(
                    random.nextInt() * 20L,
                    row % 3 == 0 ? random.nextInt(1000) * 1_000_000L : random.nextInt(1_000_000) * 1000L);
            LocalDateTime local = LocalDateTime.ofInstant(
                    row % 2 == 0 ? at : Instant.ofEpochSecond(at.getEpochSecond()), ZoneOffset.UTC);
            expected.add(Map.of("n", n, "price", price, "x", x, "day", local.toLocalDate(), "at", at, "local", local));
            text.append(n + "," + price + "," + NumberOutput.toString(x, true) + "," + local.toLocalDate() + "," + at
                    + "," + local + "\n");
        }
        assertThat(csv(text.toString()).rows()).isEqualTo(expected);
    }

    @Test
    void aCarriageReturnInTheLastQuotedFieldLosesNoRow() {
        assertThat(Converted.text(folder, "in.csv", "t\n\"a\rb\"\nc\n").column("t"))
                .containsExactly("a\rb", "c");
    }

    @Test
    void quotedTextOfAnyMakeSurvivesEveryLineEndAndBlockEdge() {
        List<String> parts = List.of("a", "é", ",", ";", "\"", "\n", "\r", "\r\n", " ", "some longer words");
        Random random = new Random(1);
        for (String lineEnd : List.of("\n", "\r\n", "\r")) {
            List<Map<String, Object>> rows = new ArrayList<>();
            StringBuilder text = new StringBuilder("a,b" + lineEnd);
            while (text.length() < 768 << 10) {
                Map<String, Object> row = new HashMap<>();
                for (String name : List.of("a", "b")) {
                    String value = random.ints(random.nextInt(8), 0, parts.size())
                            .mapToObj(parts::get)
                            .collect(Collectors.joining());
                    row.put(name, value);
                    text.append('"').append(value.replace("\"", "\"\"")).append('"');
                    text.append(name.equals("a") ? "," : lineEnd);
                }
                rows.add(row);
            }
            assertThat(Converted.text(folder, "in.csv", text.toString()).rows()).isEqualTo(rows);
        }
    }

    @Test
    void aJsonColumnKeepsJsonAsItIsWritten() {
        String text = "id,doc\n1,\"{\"\"a\"\": [1, \"\"é\"\"]}\"\n2,\n3,1.50\n4,null\n5,\"\"\"x\"\"\"\n";
        assertThat(Converted.text(folder, "in.csv", text, "--type", "doc=json").column("doc"))
                .containsExactly("{\"a\": [1, \"é\"]}", null, "1.50", "null", "\"x\"");
    }

    @Test
    void aJsonColumnRefusesOtherText() {
        for (String other : List.of("word", "{a:1}", "[1", "[1]]", "1 2", "{}x", "007", "\"\"", "\"\"\"open\"")) {
            assertThat(Converted.failure(folder, "in.csv", "id,doc\n1,{}\n2," + other + "\n", "--type", "doc=json"))
                    .as(other)
                    .contains("line 3", "does not fit column 'doc'");
        }
    }
}

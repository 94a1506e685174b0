package dev.inlay.cli.convert;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    @TempDir
    Path folder;

    private Converted json(String text, Object... options) {
        return Converted.text(folder, "in.json", text, options);
    }

    private String failure(String text) {
        return Converted.failure(folder, "in.jsonl", text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s\n%s\n", "\uFEFF%s\r\n\r\n%s", "[%s,%s]", "[\n  %s,\n  %s\n]\n", "%s %s"})
    void nestedValuesBecomeStructsAndLists(String layout) {
        Converted result = Converted.text(
                folder,
                "no-extension",
                layout.formatted(
                        "{\"a\": {\"b\": [1, null], \"c\": \"é\\n\"}, \"l\": [[{\"x\": true}], []], \"d\": \"2024-01-02\"}",
                        "{\"l\": null, \"a\": {\"b\": []}, \"n\": null}"));
        assertThat(result.schema().fields().toString())
                .isEqualTo(
                        "[a: struct<b: list<int64>, c: string>, l: list<list<struct<x: boolean>>>, d: date, n: string]");
        assertThat(result.rows().toString())
                .isEqualTo(
                        "[{a={b=[1, null], c=é\n}, l=[[{x=true}], []], d=2024-01-02, n=null}, {a={b=[], c=null}, l=null, d=null, n=null}]");
    }

    @Test
    void stringsNeverBecomeNumbersAndNumbersKeepTheirDigits() {
        Converted result = json(
                "{\"s\": \"12\", \"e\": \"\", \"d\": \"03/04/2024\", \"n\": 12345678901234567890, \"f\": NaN, \"x\": 1e400}");
        assertThat(result.rows())
                .containsExactly(Map.of(
                        "s",
                        "12",
                        "e",
                        "",
                        "d",
                        "03/04/2024",
                        "n",
                        new BigDecimal("12345678901234567890"),
                        "f",
                        Double.NaN,
                        "x",
                        "1e400"));
    }

    @Test
    void valuesOfSeveralKindsKeepTheirJson() {
        Converted result = json(
                "{\"v\":1.50,\"o\":{}}\n{\"v\": \"1\\u00e9\" ,\"o\":{ }}\n{\"v\":[1, {\"é\":2}]}\n{\"v\":true}\n{\"v\":null}");
        assertThat(result.type("v")).isEqualTo("json");
        assertThat(result.column("v")).containsExactly("1.50", "\"1\\u00e9\"", "[1, {\"é\":2}]", "true", null);
        assertThat(result.column("o")).containsExactly("{}", "{ }", null, null, null);
        assertThat(result.notes()).contains("'v' holds JSON");
    }

    @Test
    void anObjectWithEverNewKeysBecomesAMap() {
        Converted result = json(IntStream.range(0, 3000)
                .mapToObj(i -> "{\"m\":{\"k" + i + "\":" + i + "}}")
                .collect(Collectors.joining("\n")));
        assertThat(result.type("m")).isEqualTo("map<string, int64>");
        assertThat(result.column("m").get(2999)).isEqualTo(Map.of("k2999", 2999L));
    }

    @Test
    void whatLiesTooDeepForASchemaStaysJson() {
        Converted result = json("{\"a\":" + "[".repeat(300) + "1" + "]".repeat(300) + "}");
        assertThat(result.column("a").get(0).toString()).isEqualTo("[".repeat(300) + "1" + "]".repeat(300));
    }

    @Test
    void aLongArrayIsCutBetweenItsElements() {
        String tricky = "}],\\\"{[\\\\";
        String rows = IntStream.range(0, 60_000)
                .mapToObj(i -> "{\"i\":[" + i + ",0],\"s\":\"" + tricky + "\"}")
                .collect(Collectors.joining(",\n"));
        Converted result = json("[" + rows + "]");
        assertThat(result.column("i"))
                .isEqualTo(IntStream.range(0, 60_000)
                        .mapToObj(i -> List.of((long) i, 0L))
                        .toList());
        assertThat(result.column("s")).containsOnly("}],\"{[\\");
        assertThat(failure("[" + rows)).contains("line 60000 is not JSON");
    }

    @Test
    void faultsAreRefusedWithTheirLine() {
        assertThat(failure("{\"a\":1}\n{\"a\":null,\"a\":2}")).contains("line 2", "'a' twice");
        assertThat(failure("{\"a\":{\"b\":1,\"b\":1}}")).contains("'a.b' twice");
        assertThat(failure("{\"a\":1}\n{\"a\":2\n{\"a\":3}\n")).contains("line 3 is not JSON");
        assertThat(failure("{\"a\":1}\n{\"a\":\"\\ud800\"}")).contains("line 2", "surrogate");
        assertThat(failure("{\"a\":1}\n5\n")).contains("line 2: a row must be a JSON object");
        assertThat(failure("[[1]]")).contains("must be a JSON object");
        assertThat(failure("[]")).contains("--schema");
    }

    @Test
    void chosenTypesReachIntoStructs() {
        Converted result = json(
                "{\"a\":{\"n\":\"007\",\"s\":5},\"o\":{\"x\":1}}",
                "--type",
                "a.n=int32",
                "--type",
                "a.s=string",
                "--type",
                "o=json");
        assertThat(result.rows()).containsExactly(Map.of("a", Map.of("n", 7, "s", "5"), "o", "{\"x\":1}"));
    }

    @Test
    void datesAreSpelledAsInCsv() {
        assertThat(json("{\"d\":\"04.03.2024\"}{\"d\":\"25 Mar 2024\"}{\"d\":\"25/03/2024\"}")
                        .column("d"))
                .containsExactly(LocalDate.of(2024, 3, 4), LocalDate.of(2024, 3, 25), LocalDate.of(2024, 3, 25));
        assertThat(json("{\"d\":\"04/03/2024\"}").notes()).contains("--date-order");
    }
}

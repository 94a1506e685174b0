package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WideningTest {
    private static final String FILLER = "x".repeat(1000);
    private static final int ROWS = 3000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1          | 2.5                  | double        | 1.0        | 2.5
            1          | 007                  | string        | 1          | 007
            1          | -0                   | double        | 1.0        | -0.0
            1          | 1,234                | string        | 1          | 1,234
            1          | 99999999999999999999 | decimal(38,0) | 1          | 99999999999999999999
            1.25       | 1.125                | double        | 1.25       | 1.125
            1.50       | 1.125                | decimal(18,3) | 1.500      | 1.125
            0.5        | 9007199254740993     | decimal(18,1) | 0.5        | 9007199254740993.0
                       | 5                    | int64         | null       | 5
            true       | 1                    | string        | true       | 1
            2024-01-01 | 03/04/2024           | string        | 2024-01-01 | 03/04/2024
            03/04/2024 | 04/25/2024           | date          | 2024-03-04 | 2024-04-25
            25/04/2024 | 04/25/2024           | string        | 25/04/2024 | 04/25/2024
            1,234      | 0,5                  | double        | 1.234      | 0.5
            """)
    void aLateValueWidensItsColumn(String early, String late, String type, String first, String last) {
        String row = FILLER + "\t" + (early == null ? "" : early) + "\n";
        Converted result = Converted.text(folder, "in.tsv", "s\tx\n" + row.repeat(ROWS) + "s\t" + late + "\n");
        assertThat(result.type("x")).isEqualTo(type);
        assertThat(result.rows()).hasSize(ROWS + 1);
        assertThat(result.column("x").get(0) + " " + result.column("x").get(ROWS))
                .isEqualTo(first + " " + last);
    }

    @Test
    void lateKeysAndKindsWidenTheSchema() {
        String early = "{\"s\":\"" + FILLER + "\",\"n\":1,\"l\":[],\"o\":{}}\n";
        Converted result = Converted.text(
                folder, "in.jsonl", early.repeat(ROWS) + "{\"n\":\"1\",\"l\":[2],\"o\":{\"k\":true},\"new\":3}");
        assertThat(result.rows().get(ROWS).toString()).isEqualTo("{s=null, n=1, l=[2], o={k=true}, new=3}");
    }

    @Test
    void fromStandardInputALateValueFailsWithItsLineAndTheFix() {
        byte[] text = ("s,x\n" + (FILLER + ",1\n").repeat(35_000) + "s,2.5\n").getBytes(UTF_8);
        Path out = folder.resolve("out.parquet");
        assertThat(Run.withInput(text, "convert", "-", out).failed())
                .contains("standard input, line 35002", "'2.5'", "--type x=");
        assertThat(folder).isEmptyDirectory();
        assertThat(Converted.of(Run.withInput(text, "convert", "-", out, "--type", "x=double"), out)
                        .column("x"))
                .hasSize(35_001)
                .endsWith(1.0, 2.5);
    }

    @Test
    void aCodeThatReadsAsAnExponentStaysTextWhereverItStands() {
        for (int before : List.of(1, 300_000)) {
            Converted result = Converted.text(folder, "in.csv", "id\n" + "1234\n".repeat(before) + "12E3\n");
            assertThat(result.column("id"))
                    .hasSize(before + 1)
                    .startsWith("1234")
                    .endsWith("12E3");
            assertThat(result.notes()).contains("--type id=double");
        }
        assertThat(Converted.text(folder, "in.csv", "a,b,c\n12E3,12e+3,1e3\n0.5,1,1\n")
                        .rows()
                        .get(0))
                .hasToString("{a=12000.0, b=12000.0, c=1000.0}");
    }
}

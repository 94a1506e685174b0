package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No file decides how another is spelled. */
class SeveralFilesTest {
    @TempDir
    Path folder;

    /** Converts files a and b, with so many rows in each that the sample ends in the first, or with one. */
    private Converted convert(String first, String second, int rows, Object... options) throws IOException {
        Path in = Files.createTempDirectory(folder, "in");
        String filler = "x".repeat(1000) + ";";
        Files.writeString(in.resolve("a.csv"), "s;x\n" + (filler + first + "\n").repeat(rows));
        // In b, the value comes after any sample of that file.
        Files.writeString(
                in.resolve("b.csv"), "s;x\n" + (filler + "\n").repeat(rows) + "s;" + second.replace("&", "\ns;"));
        return Converted.file(in, options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            25/03/2024 | 03/04/2024 | --date-order x=dmy
            0,5        | 1,234      | --decimal x=comma
            0,5        | 1.234      | --decimal x=comma
            0.5        | 1.234      | --decimal x=comma
            """)
    void aFileWithoutEvidenceOfItsOwnLeavesTheColumnText(String first, String second, String advice)
            throws IOException {
        for (int rows : List.of(1, 2000)) {
            Converted result = convert(first, second, rows);
            assertThat(result.column("x")).startsWith(first).endsWith(second);
            assertThat(result.notes()).contains("'" + second + "' in line " + (rows + 2), "b.csv", advice);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2000})
    void eachFileIsReadByItsOwnEvidence(int rows) throws IOException {
        assertThat(convert("25/03/2024", "03/04/2024&03/25/2024", rows).column("x"))
                .startsWith(LocalDate.of(2024, 3, 25))
                .endsWith(LocalDate.of(2024, 3, 4), LocalDate.of(2024, 3, 25));
        assertThat(convert("0,5", "1.234&0.5", rows).column("x"))
                .startsWith(0.5)
                .endsWith(1.234, 0.5);
        assertThat(convert("25/03/2024", "03/04/2024", rows, "--date-order", "x=dmy")
                        .column("x"))
                .endsWith(LocalDate.of(2024, 4, 3));
    }

    @Test
    void aChosenTypeDoesNotBorrowTheOrderEither() throws IOException {
        Path in = Files.createDirectory(folder.resolve("in"));
        Files.writeString(in.resolve("a.jsonl"), "{\"d\":\"25/03/2024\"}");
        Files.writeString(in.resolve("b.jsonl"), "{\"d\":\"03/04/2024\"}");
        assertThat(Converted.run(in, folder.resolve("out.parquet"), "--type", "d=date")
                        .failed())
                .contains("b.jsonl, line 1", "--date-order d=");
    }

    @Test
    void aGlobOfTextTakesUnderscoresAndWhatStaysHiddenIsNamed() throws IOException {
        Path in = Files.createDirectories(folder.resolve("in/k=1/_old")).getParent();
        Files.writeString(in.resolve("a.csv"), "n\n1\n");
        Files.writeString(in.resolve("_b.csv"), "n\n2\n");
        Files.writeString(in.resolve(".c.csv"), "n\n3\n");
        Files.writeString(in.resolve("_SUCCESS"), "{}");
        Files.writeString(in.resolve(".a.csv.crc"), "crc");

        Path out = folder.resolve("glob.parquet");
        Converted glob = Converted.of(Converted.run(in.getParent() + "/*/*.csv", out), out);
        assertThat(glob.rows()).hasToString("[{n=2, k=1}, {n=1, k=1}]");
        assertThat(glob.notes()).contains("Left out " + in.resolve(".c.csv") + ", as");

        Converted whole = Converted.file(in);
        assertThat(whole.column("n")).containsExactly(1L);
        assertThat(whole.notes()).contains(".c.csv", "_b.csv", "_old").doesNotContain("_SUCCESS", ".crc");

        Path both = folder.resolve("both.parquet");
        Converted named = Converted.of(Run.inlay("convert", in, in.resolve("_b.csv"), both), both);
        assertThat(named.column("n")).containsExactly(1L, 2L);
        assertThat(named.notes()).doesNotContain("_b.csv");
    }

    @Test
    void datesInDoubtAreNotAddedAsTextToADatasetOfDates() {
        Path lake = folder.resolve("lake");
        Converted.run(Converted.save(folder, "a.csv", "d\n25/03/2024\n".getBytes(UTF_8)), lake)
                .succeeded();
        Path unclear = Converted.save(folder, "b.csv", "d\n03/04/2024\n".getBytes(UTF_8));
        assertThat(Converted.run(unclear, lake, "--mode", "append").failed())
                .contains("is date in the dataset", "--date-order d=dmy");
        assertThat(Converted.of(Converted.run(unclear, lake, "--mode", "append", "--date-order", "d=mdy"), lake)
                        .column("d"))
                .containsExactlyInAnyOrder(LocalDate.of(2024, 3, 25), LocalDate.of(2024, 3, 4));
    }
}

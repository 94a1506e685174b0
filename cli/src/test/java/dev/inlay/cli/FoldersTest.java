package dev.inlay.cli;

import static dev.inlay.cli.Run.inlay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.shell.SizeConverter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FoldersTest {
    @TempDir
    Path lake;

    /** Ids 0 to 39 in the team red, and 40 to 79 in blue, ten to a file. */
    @BeforeEach
    void writeEightFiles() throws IOException {
        for (int i = 0; i < 8; i++) {
            Path file = lake.resolve(i < 4 ? "team=red" : "team=blue").resolve("part-" + i + ".parquet");
            Samples.people(file, 10L * i, 10L * i + 10, Samples.PLAIN);
        }
        Files.createFile(lake.resolve("_SUCCESS"));
    }

    @Test
    void aFolderIsOneTableWithItsPartitionColumns() {
        assertThat(inlay("schema", lake).succeeded()).contains("team");
        assertThat(inlay("cat", lake, "-f", "csv", "-w", "id = 41").succeeded())
                .isEqualTo("id,name,team\n41,n1,blue\n");
        assertThat(inlay("explain", lake, "-w", "team = 'red'").succeeded()).contains("rule out 4 files");
    }

    @Test
    void globsAndSeveralPathsCombine() {
        assertThat(inlay("count", lake + "/*/part-[0-4].parquet", "-w", "team = 'blue'")
                        .succeeded())
                .isEqualTo("10\n");
        assertThat(inlay("count", lake + "/team=red/*-{0,1}.parquet", lake + "/team=blue", "-w", "team = 'red'")
                        .succeeded())
                .isEqualTo("20\n");
        assertThat(inlay("verify", lake + "/team=red/*-0.parquet", lake + "/team=blue")
                        .succeeded())
                .contains("5 files, 50 rows");
    }

    @Test
    void aPathThatMatchesNothingIsAFailureAlsoAmongOthers() {
        for (String command : List.of("count", "verify", "inspect")) {
            assertThat(inlay(command, lake, lake + "/*.orc").failed()).contains(lake.toString());
            assertThat(inlay(command, lake, lake + "/absent").failed()).contains("absent");
            assertThat(inlay(command, lake + "/[").misused()).contains("glob");
            assertThat(inlay(command, "").misused()).contains("needs a path");
        }
    }

    @Test
    void verifyGoesOnAfterADamagedFile() throws IOException {
        Files.writeString(lake.resolve("team=red/part-1.parquet"), "PAR1 and then nothing");
        Files.writeString(lake.resolve("team=blue/part-6.parquet"), "P");
        Run run = inlay("verify", lake);
        assertThat(run.failed()).contains("2 problems in 2 of 8 files");
        assertThat(run.out()).hasLineCount(2).contains("part-1.parquet", "part-6.parquet");
    }

    @Test
    void aPartOfZeroBytesHoldsNoRowsAndIsMentionedOnce() throws IOException {
        Path empty = Files.writeString(lake.resolve("team=blue/part-6.parquet"), "");
        assertThat(inlay("count", lake).succeeded()).isEqualTo("70\n");
        for (Run run : List.of(
                inlay("count", lake),
                inlay("verify", lake),
                inlay("convert", empty, lake.resolve("team=red/part-1.parquet"), lake.resolve("_copy.parquet")))) {
            run.succeeded();
            assertThat(run.err()).containsOnlyOnce("part-6.parquet is empty (zero bytes)");
        }
    }

    @Test
    void aDryRunChangesNothing() {
        assertThat(inlay("compact", lake, "--dry-run").succeeded()).contains("8 files into 2", "dry run");
        assertThat(inlay("inspect", lake).succeeded())
                .contains("of 8 files", "team=blue/part-4.parquet", "'inlay compact' merges");
    }

    @Test
    void compactMergesSortsAndRecompresses() {
        List<String> rows =
                inlay("cat", lake, "-f", "jsonl").succeeded().lines().toList();
        assertThat(inlay("compact", lake, "--sort-by", "id DESC", "--compression", "gzip")
                        .succeeded())
                .contains("8 files into 2");
        assertThat(inlay("cat", lake, "-f", "jsonl").succeeded().lines()).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(inlay("inspect", lake).succeeded())
                .contains("of 2 files", "id desc", "gzip")
                .doesNotContain("Advice");
        assertThat(inlay("verify", lake).succeeded()).startsWith("OK");
        assertThat(inlay("compact", lake).succeeded()).contains("Nothing to compact");
    }

    @Test
    void theTargetSizeDecidesWhichFilesAreSmall() {
        assertThat(inlay("compact", lake, "--target-size", "0.5KiB").succeeded())
                .contains("Nothing to compact");
        assertThat(new SizeConverter().convert("1.5 GB")).isEqualTo(3L << 29);
    }

    @Test
    void compactRefusesWhatMakesNoSense() {
        assertThat(inlay("compact", lake, "--target-size", "big").misused()).contains("256MB");
        assertThat(inlay("compact", lake, "--compression", "zip").misused()).contains("zip");
        assertThat(inlay("compact", lake, "--sort-by", "id", "--z-order-by", "name")
                        .misused())
                .contains("exclude");
        assertThat(inlay("compact", lake, "--sort-by", "nmae").failed()).contains("nmae");
        assertThat(inlay("compact", lake.resolve("absent")).failed()).contains("no such");
        assertThat(inlay("count", lake).succeeded()).isEqualTo("80\n");
    }
}

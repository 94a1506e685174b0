package dev.inlay.cli;

import static dev.inlay.cli.Run.inlay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.IntVector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadingCommandsTest {
    @TempDir
    Path folder;

    private Path people;

    @BeforeEach
    void writePeople() throws IOException {
        people = Samples.people(folder.resolve("people.parquet"), 0, 1000, Samples.PLAIN);
    }

    @Test
    void catPrintsATableByDefault() {
        assertThat(inlay("cat", people, "-n", 2).succeeded().lines())
                .containsExactly("id  name", "--  ----", " 0  null", " 1  n1");
    }

    @Test
    void offsetAndLimitApplyAfterAllFilters() {
        Run run = inlay(
                "cat",
                people,
                "-f",
                "csv",
                "-c",
                "name, id",
                "-w",
                "id > 500",
                "-w",
                "name = 'n7'",
                "--offset",
                1,
                "-n",
                2);
        assertThat(run.succeeded().lines()).containsExactly("name,id", "n7,517", "n7,527");
    }

    @Test
    void csvOfNoRowsStillHasItsHeader() {
        assertThat(inlay("cat", people, "-f", "csv", "-w", "id < 0").succeeded())
                .isEqualTo("id,name\n");
        assertThat(inlay("cat", people, "-f", "excel-csv", "-n", 0).succeeded()).isEqualTo("\uFEFF\"id\",\"name\"\r\n");
    }

    @Test
    void countPrintsJustTheNumber() {
        assertThat(inlay("count", people, "--where", "name IS NULL")).isEqualTo(new Run(0, "100\n", ""));
    }

    @Test
    void schemaPrintsTextThatParsesBack() {
        assertThat(Schema.parse(inlay("schema", people).succeeded())).isEqualTo(Samples.SCHEMA);
    }

    @Test
    void explainShowsWhatIsLeftAfterPruning() {
        assertThat(inlay("explain", people, "-c", "name", "-w", "id = 512").succeeded())
                .contains("id = 512")
                .containsPattern("statistics +1 +1 +100 ");
    }

    @Test
    void oddNamesCanBeSelectedAndNeverSteerTheTerminal() throws IOException {
        Schema schema = Schema.of(Field.required("a,b", Type.int32()), Field.required("x\033[2J", Type.int32()));
        Path odd =
                Samples.write(folder.resolve("odd"), Batch.of(schema, IntVector.of(1), IntVector.of(2)), Samples.PLAIN);
        assertThat(inlay("cat", odd, "-f", "jsonl", "-c", "\"a,b\"").succeeded())
                .isEqualTo("{\"a,b\":1}\n");
        for (String command : new String[] {"cat", "schema", "explain", "inspect"}) {
            assertThat(inlay(command, odd).succeeded()).contains("[2J").doesNotContain("\033");
        }
        assertThat(inlay("cat", odd, "-c", "y\033[2J").failed()).doesNotContain("\033");
    }

    @Test
    void failuresNameTheirCause() throws IOException {
        assertThat(inlay("cat", people, "-c", "nmae").failed()).contains("nmae", "name");
        assertThat(inlay("cat", folder.resolve("absent")).failed()).contains("absent", "no such file");
        Path text = Files.writeString(folder.resolve("people.csv"), "id,name\n1,Ada Lovelace\n");
        assertThat(inlay("count", text).failed()).contains("people.csv", "not a Parquet file");
    }

    @Test
    void argumentsThatMakeNoSenseAreWrongUsage() {
        assertThat(inlay("cat", people, "-w", "id >").misused()).contains("position");
        assertThat(inlay("cat", people, "-n", -1).misused()).contains("negative");
        assertThat(inlay("cat", people, "-f", "xml").misused()).contains("excel-csv");
        assertThat(inlay("cat").misused()).contains("PATH");
    }

    @Test
    void demoFindsWhatItWroteAndKeepsAFileIfAsked() throws IOException {
        Path orders = folder.resolve("orders.parquet");
        String report = inlay("demo", orders, "--rows", 100_000).succeeded();
        String matches = inlay("count", orders, "-w", "day >= '2025-12-24' AND country = 'IT' AND amount > 1000")
                .succeeded();
        assertThat(report).contains("100,000 orders", "Found " + matches.strip() + " orders", "Skipped");
        assertThat(inlay("demo", orders).failed()).contains("exists");
    }

    @Test
    void demoLeavesNothingBehind() throws IOException {
        long before = demoFolders();
        inlay("demo", "--rows", 1).succeeded();
        assertThat(demoFolders()).isEqualTo(before);
    }

    private static long demoFolders() throws IOException {
        try (Stream<Path> entries = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
            return entries.filter(path -> path.getFileName().toString().startsWith("inlay-demo"))
                    .count();
        }
    }
}

package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverwriteTest {
    @TempDir
    Path folder;

    private Path csv(String text) {
        return Converted.save(folder, "in.csv", text.getBytes(UTF_8));
    }

    private static Converted convert(Object in, Path out, Object... options) {
        return Converted.of(Converted.run(in, out, options), out);
    }

    @Test
    void anOutputThatIsPartOfTheInputIsRefusedHoweverItIsReached() throws IOException {
        Path pq = folder.resolve("pq");
        Path all = pq.resolve("all.parquet");
        convert(csv("n\n1\n2\n"), pq.resolve("a.parquet"));
        convert(pq, all);
        byte[] before = Files.readAllBytes(all);
        Path link = Files.createSymbolicLink(folder.resolve("link"), pq);
        for (Object in : List.of(pq, pq + "/*.parquet", link, pq + "/../pq")) {
            assertThat(Converted.run(in, all, "--mode", "overwrite").failed()).contains("part of the input");
        }
        assertThat(Run.inlay("convert", pq.resolve("a.parquet"), all, all, "--mode", "overwrite")
                        .failed())
                .contains("part of the input");
        assertThat(all).hasBinaryContent(before);

        convert(csv("n\n3\n"), pq.resolve("sub"));
        for (String mode : List.of("overwrite", "append")) {
            assertThat(Converted.run(pq, pq.resolve("sub"), "--mode", mode).failed())
                    .contains("part of the input");
        }
        assertThat(Converted.run(pq, link, "--mode", "append").failed()).contains("part of the input");
        assertThat(convert(pq, pq.resolve("_all.parquet")).rows()).hasSize(5);
        assertThat(convert(pq, pq.resolve("_all.parquet"), "--mode", "overwrite")
                        .rows())
                .hasSize(5);
    }

    @Test
    void aDatasetConvertedOntoItselfKeepsItsPartitions() {
        Path lake = folder.resolve("lake");
        Converted before = convert(
                csv("a.b,day,n\nx,2024-03-01,1\ny,2024-04-01,2\n"), lake, "--partition-by", "\"a.b\",month(day)");
        Converted after = convert(lake, lake, "--mode", "overwrite", "--compression", "gzip");
        assertThat(after.rows()).isEqualTo(before.rows());
        assertThat(lake.resolve("a.b=y/day_month=2024-04")).isNotEmptyDirectory();
        assertThat(Converted.run(lake.resolve("a.b=x"), lake, "--mode", "overwrite")
                        .failed())
                .contains("partitioned by 'a.b'");

        assertThat(convert(lake, lake, "--mode", "overwrite", "--partition-by", "")
                        .rows())
                .isEqualTo(before.rows());
        assertThat(lake.resolve("a.b=y")).doesNotExist();
    }

    @Test
    void anOutputNamedForAnotherFormatIsRefused() {
        Path in = csv("n\n1\n");
        for (String name : List.of("x.orc", "x.ORC", "x.arrow", "x.xlsx", "x.db", "x.parquet.zip", "x.parqet")) {
            assertThat(Converted.run(in, folder.resolve(name)).misused()).contains("Parquet file or a folder");
            assertThat(folder.resolve(name)).doesNotExist();
        }
        Converted.run(in, folder.resolve("x.orc"), "--mode", "append").misused();
        for (String name : List.of("x.PARQUET", "x.snappy.parquet", "x.parquet.gzip", "x.pq")) {
            convert(in, folder.resolve(name));
            assertThat(folder.resolve(name)).isRegularFile();
        }
        Run.inlay("convert", in, folder.resolve("lake.v2") + "/").succeeded();
        assertThat(folder.resolve("lake.v2")).isDirectory();
    }

    @Test
    void rowsThatWideningMovesAreNotReportedAsLost() {
        Path lake = folder.resolve("lake");
        convert(csv("c,n\na,1\na,2\nb,3\n"), lake, "--partition-by", "c");
        Converted result =
                convert(csv("c,n\na,0.5\n"), lake, "--partition-by", "c", "--mode", "overwrite-partitions", "--widen");
        assertThat(result.rows()).hasSize(2);
        assertThat(result.notes()).contains("Removed 2 files with 3 rows", "1 of those rows");
    }

    @Test
    void everyOverwriteSaysWhatItRemoved() throws IOException {
        Path in = csv("c,n\na,1\na,2\nb,3\n");
        Path file = folder.resolve("out.parquet");
        assertThat(convert(in, file, "--mode", "overwrite").notes()).contains("Removed 0 files with 0 rows");
        assertThat(convert(csv("n\n1\n"), file, "--mode", "overwrite").notes()).contains("Removed 1 file with 3 rows");
        Files.writeString(file, "damaged");
        assertThat(convert(in, file, "--mode", "overwrite").notes()).contains("Removed 1 file", "1 unreadable file");

        Path lake = folder.resolve("lake");
        assertThat(convert(in, lake, "--partition-by", "c").notes()).doesNotContain("Removed");
        assertThat(convert(csv("c,n\na,4\n"), lake, "--partition-by", "c", "--mode", "overwrite-partitions")
                        .notes())
                .contains("Removed 1 file with 2 rows");
        assertThat(convert(in, lake, "--mode", "overwrite").notes()).contains("Removed 2 files with 2 rows");
    }
}

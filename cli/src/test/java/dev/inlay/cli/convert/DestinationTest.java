package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.format.Footer;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.CompressionCodec;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DestinationTest {
    @TempDir
    Path folder;

    private Path csv(String text) {
        return Converted.save(folder, "in.csv", text.getBytes(UTF_8));
    }

    private Converted convert(Object in, Path out, Object... options) {
        return Converted.of(Converted.run(in, out, options), out);
    }

    private static FileMetadata footer(Path path) throws IOException {
        try (InputFile file = InputFile.open(path)) {
            return Footer.read(file);
        }
    }

    @Test
    void anExistingFileIsReplacedOnlyOnRequestAndOnlyByASuccess() {
        Path out = folder.resolve("out.parquet");
        convert(csv("n\n1\n"), out);
        assertThat(Converted.run(csv("n\n2\n"), out).failed()).contains("--mode overwrite");
        assertThat(Converted.run(csv("n\n2\n"), out, "--mode", "append").misused())
                .contains("folder");
        Converted.run(csv("n\nx\n"), out, "--mode", "overwrite", "--type", "n=int8")
                .failed();
        assertThat(convert(csv("n\n2\n"), out, "--mode", "ignore").column("n")).containsExactly(1L);
        assertThat(convert(csv("n\n3\n"), out, "--mode", "overwrite").column("n"))
                .containsExactly(3L);
    }

    @Test
    void aFolderFollowsItsMode() {
        Path lake = folder.resolve("lake");
        convert(csv("c,n\na,1\nb,2\n"), lake, "--partition-by", "c", "--mode", "ignore");
        assertThat(lake.resolve("c=a")).isDirectory();
        Path more = csv("c,n\nb,3\n");
        assertThat(Converted.run(more, lake, "--partition-by", "c").failed()).contains("--mode append");
        assertThat(convert(more, lake, "--partition-by", "c", "--mode", "ignore")
                        .column("n"))
                .containsExactly(1L, 2L);
        assertThat(convert(more, lake, "--partition-by", "c", "--mode", "append")
                        .column("n"))
                .containsExactlyInAnyOrder(1L, 2L, 3L);
        assertThat(convert(more, lake, "--partition-by", "c", "--mode", "overwrite-partitions")
                        .column("n"))
                .containsExactly(1L, 3L);
        assertThat(convert(lake, lake, "--sort-by", "n desc", "--mode", "overwrite")
                        .rows()
                        .toString())
                .isEqualTo("[{n=1, c=a}, {n=3, c=b}]");
    }

    @Test
    void oneFileCanBeSortedOrClustered() throws IOException {
        Path out = folder.resolve("out.parquet");
        Path in = csv("x,y\n1,1\n0,0\n1,0\n0,1\n");
        assertThat(convert(in, out, "--sort-by", "x desc,y").rows().toString())
                .isEqualTo("[{x=1, y=0}, {x=1, y=1}, {x=0, y=0}, {x=0, y=1}]");
        assertThat(footer(out).rowGroups().get(0).sortingColumns()).hasSize(2);
        assertThat(convert(in, out, "--z-order-by", "x,y", "--mode", "overwrite")
                        .rows())
                .hasSize(4)
                .startsWith(Map.of("x", 0L, "y", 0L))
                .endsWith(Map.of("x", 1L, "y", 1L));
        assertThat(convert(csv("x,y\n"), out, "--sort-by", "x", "--mode", "overwrite")
                        .rows())
                .isEmpty();
    }

    @Test
    void optionsReachTheWriter() throws IOException {
        Path out = folder.resolve("out.parquet");
        String rows = IntStream.range(0, 20_000).mapToObj(i -> i + "\n").collect(Collectors.joining());
        convert(
                csv("n\n" + rows),
                out,
                "--compression",
                "gzip",
                "--encodings",
                "modern",
                "--bloom",
                "n",
                "--row-group-rows",
                10_000);
        assertThat(footer(out).rowGroups()).hasSize(2);
        ColumnChunk chunk = footer(out).rowGroups().get(0).chunks().get(0);
        assertThat(chunk.codec()).isEqualTo(CompressionCodec.GZIP);
        assertThat(chunk.encodings()).contains(Encoding.DELTA_BINARY_PACKED);
        assertThat(chunk.bloomFilterRange()).isNotNull();
    }

    @Test
    void fastEncodingsChooseTheCodecUnlessOneIsGiven() throws IOException {
        String rows =
                new Random(1).longs(20_000, 0, 1 << 24).mapToObj(n -> n + "\n").collect(Collectors.joining());
        Path chosen = folder.resolve("chosen.parquet");
        convert(csv("n\n" + rows), chosen, "--encodings", "fast");
        ColumnChunk chunk = footer(chosen).rowGroups().get(0).chunks().get(0);
        assertThat(chunk.encodings()).contains(Encoding.DELTA_BINARY_PACKED);
        assertThat(chunk.codec()).isEqualTo(CompressionCodec.UNCOMPRESSED);

        Path given = folder.resolve("given.parquet");
        convert(csv("n\n" + "7\n8\n9\n".repeat(9000)), given, "--encodings", "fast", "--compression", "gzip");
        assertThat(footer(given).rowGroups().get(0).chunks().get(0).codec()).isEqualTo(CompressionCodec.GZIP);
    }

    @Test
    void compactionTakesAPolicyAndKeepsFastFilesFast() throws IOException {
        Path lake = folder.resolve("lake");
        Path rows =
                csv("n\n" + IntStream.range(0, 20_000).mapToObj(i -> i + "\n").collect(Collectors.joining()));
        for (List<String> options : List.of(List.of("--encodings", "fast"), List.<String>of())) {
            convert(rows, lake, "--mode", "append");
            convert(rows, lake, "--mode", "append");
            Run.inlay(Stream.concat(Stream.of("compact", lake), options.stream())
                            .toArray())
                    .succeeded();
            try (Stream<Path> files = Files.list(lake)) {
                assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
                        .singleElement()
                        .satisfies(file -> assertThat(footer(file)
                                        .rowGroups()
                                        .get(0)
                                        .chunks()
                                        .get(0)
                                        .encodings())
                                .contains(Encoding.DELTA_BINARY_PACKED));
            }
        }
    }

    @Test
    void textFilesOfAFolderOrGlobMergeByName() throws IOException {
        Path in = Files.createDirectories(folder.resolve("in/sub")).getParent();
        Files.writeString(in.resolve("a.csv"), "x,y\n1,a\n");
        Files.writeString(in.resolve("_SUCCESS"), "");
        Files.writeString(in.resolve("sub/b.csv"), "z;x\ntrue;2.5\n");
        String expected = "[{x=1.0, y=a, z=null}, {x=2.5, y=null, z=true}]";
        assertThat(convert(in, folder.resolve("1.parquet")).rows().toString()).isEqualTo(expected);
        assertThat(convert(in + "/**/*.csv", folder.resolve("2.parquet")).rows().toString())
                .isEqualTo(expected);
        assertThat(convert(in + "/*.csv", folder.resolve("3.parquet")).rows()).hasSize(1);
        assertThat(Converted.run(in + "/*.tsv", folder.resolve("4.parquet")).failed())
                .contains("no data files");
        Path once = folder.resolve("5.parquet");
        assertThat(Converted.of(Run.inlay("convert", in, in + "/./a.csv", in + "/*.csv", once), once)
                        .rows())
                .hasToString(expected);
    }

    @Test
    void textIsNeverOverwrittenByItsConversion() {
        Path in = csv("n\n1\n");
        Converted.run(in, in, "--mode", "overwrite").misused();
        Converted.run(in, in.getParent(), "--mode", "overwrite").failed();
        assertThat(in).hasContent("n\n1\n");
    }

    @Test
    void parquetOntoItselfKeepsTypesIdsMetadataAndBloomFilters() throws IOException {
        Path file = folder.resolve("in.parquet");
        Schema schema = Schema.of(
                Field.required("id", Type.uuid()).withId(4),
                Field.optional("e", Type.list(Type.enumeration())).withId(9));
        Map<String, Object> row = Map.of("id", new UUID(1, 2), "e", List.of("A"));
        BatchBuilder rows = new BatchBuilder(schema);
        rows.appendRow(row);
        try (BatchWriter out = ParquetWriter.to(
                        file, WriteOptions.defaults().withMetadata("k", "v").withBloomFilter("id"))
                .batches(schema)) {
            out.write(rows.build());
            out.commit();
        }
        assertThat(convert(file, file, "--mode", "overwrite").rows()).containsExactly(row);
        assertThat(footer(file).schema()).isEqualTo(schema);
        assertThat(footer(file).keyValues()).containsEntry("k", "v");
        assertThat(footer(file).rowGroups().get(0).chunks().get(0).bloomFilterRange())
                .isNotNull();
    }

    @Test
    void appendedTextKeepsToTheTypesOfTheDataset() {
        Path lake = folder.resolve("lake");
        convert(csv("zip,price,rate,day\n00100,1.25,0.5,2024-01-01\n"), lake, "--mode", "append");
        Converted result = convert(csv("zip,price,rate,day\n20100,1.5,0.25,\n"), lake, "--mode", "append");
        assertThat(result.rows().stream().map(Object::toString))
                .containsExactlyInAnyOrder(
                        "{zip=00100, price=1.25, rate=0.5, day=2024-01-01}",
                        "{zip=20100, price=1.50, rate=0.25, day=null}");
        assertThat(Converted.run(csv("price\n0.125\n"), lake, "--mode", "append", "--type", "price=decimal(18,2)")
                        .failed())
                .contains("'0.125'");
    }

    @Test
    void whatCatPrintsConvertsBackUnderTheSameSchema() {
        Path first = folder.resolve("first.parquet");
        String schema =
                "message m { required int32 id; optional binary b; optional binary s (STRING); optional float f;"
                        + " optional int64 t (TIMESTAMP(NANOS,true)); optional int32 d (DATE); optional double x; }";
        Converted original = convert(
                csv(
                        "id,b,s,f,t,d,x\n1,AP8=,\" a\"\"\",0.1,2024-01-01T00:00:00.000000001Z,0001-01-01,NaN\n2,\"\",\"\",-0,,,-inf\n3,,,,,,\n"),
                first,
                "--schema",
                schema);
        assertThat(original.column("b")).containsExactly(new byte[] {0, -1}, new byte[0], null);
        for (String format : List.of("csv", "jsonl")) {
            Path again = folder.resolve(format + ".parquet");
            byte[] text =
                    Run.inlay("cat", first, "--format", format).succeeded().getBytes(UTF_8);
            Converted copy = Converted.of(Run.withInput(text, "convert", "-", again, "--schema", schema), again);
            assertThat(copy.rows())
                    .usingRecursiveComparison()
                    .withComparatorForType(Double::compare, Double.class)
                    .withComparatorForType(Float::compare, Float.class)
                    .isEqualTo(original.rows());
        }
    }

    private static FileMetadata firstFooter(Path lake) throws IOException {
        try (Dataset dataset = Dataset.open(lake)) {
            return dataset.files().get(0).metadata();
        }
    }

    @Test
    void metadataIsKeptOnlyWhileItDescribesTheFiles() throws IOException {
        record Point(String k, long x, long y) {}
        String copy = "org.apache.spark.sql.parquet.row.metadata";
        WriteOptions options =
                WriteOptions.defaults().withMetadata(copy, "x and y").withMetadata("owner", "me");
        Path lake = folder.resolve("lake");
        DatasetWriter.to(lake, options)
                .partitionBy("k")
                .zOrderBy("x", "y")
                .writeAll(Point.class, List.of(new Point("a", 1, 2)));

        convert(lake, folder.resolve("flat.parquet"));
        assertThat(footer(folder.resolve("flat.parquet")).keyValues()).isEqualTo(Map.of("owner", "me"));
        convert(lake, folder.resolve("same"), "--partition-by", "k");
        assertThat(firstFooter(folder.resolve("same")).keyValues())
                .containsOnlyKeys("owner", copy, "inlay.partition.schema");
        convert(lake, folder.resolve("other"), "--partition-by", "k,x");
        assertThat(firstFooter(folder.resolve("other")).keyValues())
                .containsOnlyKeys("owner", "inlay.partition.schema");
    }

    @Test
    void aColumnWithABloomFilterCanBecomeAPartition() throws IOException {
        Path file = folder.resolve("in.parquet");
        convert(csv("k,n\na,1\n"), file, "--bloom", "k,n");
        Path lake = folder.resolve("lake");
        assertThat(convert(file, lake, "--partition-by", "k").rows()).containsExactly(Map.of("k", "a", "n", 1L));
        assertThat(firstFooter(lake).rowGroups().get(0).chunks().get(0).bloomFilterRange())
                .isNotNull();
    }

    @Test
    void appendedTextKeepsToTheTypesOfPartitionsAndOfInt32() {
        Path lake = folder.resolve("lake");
        convert(csv("zip,n\n00100,1\n"), lake, "--partition-by", "zip", "--type", "n=int32");
        Object[] append = {"--partition-by", "zip", "--mode", "append"};
        assertThat(convert(csv("zip,n\n20100,-2147483648\n"), lake, append).rows())
                .containsExactly(Map.of("zip", "00100", "n", 1), Map.of("zip", "20100", "n", Integer.MIN_VALUE));
        assertThat(convert(csv("zip,n\n30100,2147483648\n"), lake, "--partition-by=zip", "--mode=append", "--widen")
                        .column("n"))
                .containsExactly(1L, -2147483648L, 2147483648L);
    }

    @Test
    void aRefusalNamesTheOptionThatIsTheWayOut() {
        Path lake = folder.resolve("lake");
        Path in = csv("k,n\na,1\nb,2\n");
        assertThat(Converted.run(in, lake, "--partition-by", "k", "--max-partitions", 1)
                        .failed())
                .contains("'k'", "raise --max-partitions");
        assertThat(convert(in, lake, "--partition-by", "k", "--max-partitions", 2)
                        .rows())
                .hasSize(2);
        assertThat(Converted.run(in, lake, "--mode", "append").failed()).contains("--partition-by");
    }

    @Test
    void aGzipFileCutToNothingIsNotTakenForOneWithoutRows() throws IOException {
        Path in = Converted.save(folder, "a.jsonl", "{\"n\":1}".getBytes(UTF_8)).getParent();
        Files.createFile(in.resolve("b.jsonl.gz"));
        assertThat(Converted.run(in, folder.resolve("out.parquet")).failed()).contains("b.jsonl.gz", "cut short");
    }

    @Test
    void aPartitionOfAnotherEngineIsReplacedHoweverTheTextSpellsIt() {
        Path lake = folder.resolve("lake");
        convert(csv("n\n1\n"), lake.resolve("paid=true/part.parquet"));
        assertThat(convert(csv("paid,n\nTRUE,2\n"), lake, "--partition-by", "paid", "--mode", "overwrite-partitions")
                        .rows())
                .containsExactly(Map.of("paid", true, "n", 2L));
    }
}

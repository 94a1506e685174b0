package dev.inlay.cli.inspect;

import static dev.inlay.cli.Run.inlay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Json;
import dev.inlay.cli.Samples;
import dev.inlay.codec.Compression;
import dev.inlay.metadata.Encoding;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectTest {
    @TempDir
    Path folder;

    @Test
    void textHasRowGroupsColumnsAndBounds() throws IOException {
        assertThat(inlay("inspect", people(3000, Samples.PLAIN)).succeeded())
                .contains("3,000 rows and 2 columns in 30 row groups", "and 10 more", "29 row groups have under")
                .containsPattern("id +int64 .* plain +uncompressed +1.0x +0 +0 +2999\n")
                .containsPattern("name +string .* 300 +n1 +n9\n");
    }

    @Test
    void aDefaultFileNeedsNoAdvice() throws IOException {
        assertThat(inlay("inspect", people(200_000, WriteOptions.defaults())).succeeded())
                .doesNotContain("Advice");
    }

    @Test
    void adviceNamesTheEnginesThatFail() throws IOException {
        WriteOptions options = WriteOptions.defaults()
                .withCompression(Compression.LZ4_RAW)
                .withEncoding("id", Encoding.BYTE_STREAM_SPLIT);
        assertThat(inlay("inspect", people(1000, options)).succeeded())
                .contains("Trino 483 cannot read LZ4_RAW")
                .containsPattern("Spark 3.5.10 .*BYTE_STREAM_SPLIT.* concerns id\\.");
    }

    @Test
    void jsonAccountsForEveryByteAndTellsWhichColumnsSkip() throws IOException {
        Path file = people(1000, Samples.PLAIN.withBloomFilter("id"));
        Object json = Json.parse(inlay("inspect", file, "--json").succeeded());
        long parts = number(json, "footerBytes")
                + number(json, "pageIndexBytes")
                + number(json, "bloomFilterBytes")
                + number(json, "columns", 0, "bytes")
                + number(json, "columns", 1, "bytes");
        assertThat("PAR1".length() + parts).isEqualTo(number(json, "bytes")).isEqualTo(Files.size(file));
        assertThat(number(json, "columns", 0, "rowGroupsPerLookup")).isOne();
        assertThat(number(json, "columns", 1, "rowGroupsPerLookup")).isEqualTo(10);
        assertThat(number(json, "columns", 0, "chunks", 3, "min")).isEqualTo(300);
        assertThat(Json.at(json, "columns", 1, "max")).isEqualTo("n9");
    }

    @Test
    void aColumnHasNoBoundsWhileOneOfItsChunksLacksThem() throws IOException {
        Batch batch = Batch.of(
                Schema.of(Field.required("x", Type.float64())),
                DoubleVector.of(Double.NEGATIVE_INFINITY, 1, Double.NaN, 9));
        Path file = Samples.write(
                folder.resolve("nan"), batch, WriteOptions.defaults().withRowGroupRows(2));
        Path page = folder.resolve("page.html");
        Object json =
                Json.parse(inlay("inspect", file, "--json", "--html", page).succeeded());
        assertThat(Json.at(json, "columns", 0, "max")).isNull();
        assertThat(Json.at(json, "columns", 0, "chunks", 0, "min")).isEqualTo("-Infinity");
        assertThat(Json.at(json, "advice", 0, "topic")).isEqualTo("missing-statistics");
        assertThat(page).content().contains("margin-left:0.00%;width:100.00%", "row group 1: no bounds");
    }

    @Test
    void thePageDrawsEachRowGroupWhereItsValuesLie() throws IOException {
        Path page = folder.resolve("page.html");
        inlay("inspect", people(200, Samples.PLAIN), "--html", page).succeeded();
        assertThat(page)
                .content()
                .contains("margin-left:50.25%;width:49.75%\" title=\"people, row group 1: 100 to 199");
    }

    @Test
    void thePageEscapesUsersTextAndLoadsNothing() throws IOException {
        String markup = "\"><script>%s&";
        Batch batch = Batch.of(Schema.of(Field.required(markup, Type.string())), BinaryVector.ofStrings(markup));
        Path page = folder.resolve("page.html");
        inlay("inspect", Samples.write(folder.resolve("<script>"), batch, Samples.PLAIN), "--html", page)
                .succeeded();
        assertThat(page)
                .content()
                .contains("&quot;&gt;&lt;script&gt;%s&amp;")
                .doesNotContain("<script", "src=", "href=", "url(", "@import");
    }

    @Test
    void thePageReplacesAPageButNoData() throws IOException {
        Path file = people(10, Samples.PLAIN);
        Path page = Files.writeString(folder.resolve("page.html"), "<p>old");
        inlay("inspect", file, "--html", page).succeeded();
        assertThat(page).content().startsWith("<!DOCTYPE html>");
        assertThat(inlay("inspect", "--html", file, file).failed()).contains("is no web page");
        assertThat(inlay("count", file).succeeded()).isEqualTo("10\n");
    }

    private Path people(int rows, WriteOptions options) throws IOException {
        return Samples.people(folder.resolve("people"), 0, rows, options);
    }

    private static long number(Object json, Object... steps) {
        return Long.parseLong(Json.at(json, steps).toString());
    }
}

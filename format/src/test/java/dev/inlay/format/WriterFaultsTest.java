package dev.inlay.format;

import static dev.inlay.format.OddFile.int32;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.format.footer.ThriftColumnChunk;
import dev.inlay.format.thrift.WireType;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.Statistics;
import dev.inlay.schema.Field;
import dev.inlay.schema.Type;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each fault costs the columns that it affects their statistics, and no others. */
class WriterFaultsTest {
    @ParameterizedTest
    @CsvSource({
        "parquet-cpp-arrow version 5.0.0, true, false, true",
        "parquet-cpp-arrow version 6.0.0, false, false, true",
        "parquet-cpp-arrow version 10.0.1, false, false, true",
        "parquet-cpp-arrow version 11.0.0-SNAPSHOT, false, false, true",
        "parquet-cpp-arrow, false, false, true",
        "parquet-cpp-arrow version 11.0.0, true, true, true",
        "fastparquet-python version 2024.5.0 (build 0), false, true, false"
    })
    void statisticsOfDictionaries(String writer, boolean textBounds, boolean textNulls, boolean numberBounds)
            throws IOException {
        Statistics text = text(withDictionary(new OddFile(Type.string())).createdBy(writer), "b");
        assertThat(text.hasBounds()).isEqualTo(textBounds);
        assertThat(text.nullCount()).isEqualTo(textNulls ? 3 : Statistics.UNKNOWN);
        assertThat(numbers(withDictionary(new OddFile()).createdBy(writer)).hasBounds())
                .isEqualTo(numberBounds);
        Statistics plain = text(new OddFile(Type.string()).createdBy(writer), "b");
        assertThat(plain.hasBounds()).isTrue();
        assertThat(plain.nullCount()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"Polars, false", "parquet-go version 18.0.0, false", "parquet-go version 18.1.0, true"})
    void boundsOfUnsignedIntegers(String writer, boolean trusted) throws IOException {
        assertThat(numbers(new OddFile(Type.integer(32, false)).createdBy(writer))
                        .hasBounds())
                .isEqualTo(trusted);
        assertThat(numbers(new OddFile().createdBy(writer)).hasBounds()).isTrue();
    }

    @Test
    void boundsInTheOrderOfUtf16CountWhereThatOfUtf8IsTheSame() throws IOException {
        assertThat(text(new OddFile(Type.string()).createdBy("hyparquet"), "\u4e2d")
                        .hasBounds())
                .isTrue();
        assertThat(text(new OddFile(Type.string()).createdBy("hyparquet"), "\uff21")
                        .hasBounds())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"hyparquet, false", "unheard-of, true"})
    void boundsOfUuids(String writer, boolean trusted) throws IOException {
        ColumnChunk chunk = stating(new OddFile(Type.uuid()).createdBy(writer), new byte[16], new byte[16]);
        assertThat(chunk.statistics().hasBounds()).isEqualTo(trusted);
    }

    @ParameterizedTest
    @CsvSource({"0, parquet-go version latest, true", "3, parquet-go version latest, false", "3, Polars, true"})
    void aChunkIsNotCopiedIfItsV2HeadersMayCountWrongly(int pageType, String writer, boolean copyable)
            throws IOException {
        OddFile file = new OddFile().createdBy(writer).metadata(out -> {
            out.list(13, WireType.STRUCT, 1);
            out.begin().i32(1, pageType).i32(2, 0).i32(3, 1).end();
        });
        assertThat(ThriftColumnChunk.of(file.readChunk()).isCopyable()).isEqualTo(copyable);
    }

    @Test
    void whatIsNotTrustedIsStillThereToBeChecked() throws IOException {
        ColumnChunk chunk = stating(new OddFile().required().columnOrder(0), int32(9), int32(1));
        assertThat(chunk.statistics()).isEqualTo(Statistics.of(Type.int32(), 0, 0, false));
        assertThat(StoredChunk.of(chunk).statistics())
                .isEqualTo(Statistics.of(Type.int32(), 3, 0, false).withBounds(int32(9), false, int32(1), false));
    }

    @Test
    void aFieldWithoutARepetitionIsRequired() throws IOException {
        OddFile file = new OddFile().footer(out -> {
            out.list(2, WireType.STRUCT, 3).begin().string(4, "root").i32(5, 1).end();
            out.begin().string(4, "group").i32(5, 1).end();
            out.begin().i32(1, 1).string(4, "x").end();
        });
        assertThat(file.readChunk().column().fields()).hasSize(2).noneMatch(Field::nullable);
    }

    private static OddFile withDictionary(OddFile file) {
        return file.metadata(out -> out.i64(11, 4));
    }

    private static Statistics text(OddFile file, String max) throws IOException {
        return stating(file, "a".getBytes(UTF_8), max.getBytes(UTF_8)).statistics();
    }

    private static Statistics numbers(OddFile file) throws IOException {
        return stating(file, int32(1), int32(2)).statistics();
    }

    private static ColumnChunk stating(OddFile file, byte[] min, byte[] max) throws IOException {
        return file.metadata(out ->
                        out.begin(12).i64(3, 3).binary(5, max).binary(6, min).end())
                .readChunk();
    }
}

package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.Encoding;
import dev.inlay.reader.ParquetReader;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Files whose metadata invites a conclusion that does not follow. */
class PruningEdgesTest {
    private record Row(Long x, double y) {}

    private static ParquetReader write(WriteOptions options, Stream<Long> values) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        ParquetWriter.to(file, options)
                .writeAll(Row.class, values.map(x -> new Row(x, x != null && x == 9 ? Double.NaN : 1)));
        return ParquetReader.open(ByteBuffer.wrap(file.toByteArray()));
    }

    private static List<Long> matches(ParquetReader file, String filter) throws IOException {
        return file.scan().where(filter).records(Row.class).map(Row::x).toList();
    }

    private static ColumnChunk chunk(ParquetReader file, int column) {
        return file.metadata().rowGroups().get(0).chunks().get(column);
    }

    @Test
    void ascendingPagesMayOverlap() throws IOException {
        try (ParquetReader file =
                write(WriteOptions.defaults().withPageRows(2), Stream.of(1L, 5L, 3L, 5L, 5L, 8L, 6L, 9L))) {
            assertThat(matches(file, "x = 5")).containsExactly(5L, 5L, 5L);
            assertThat(matches(file, "x > 5")).containsExactly(8L, 6L, 9L);
        }
    }

    @Test
    void oneChunkMayLackTheColumnIndexThatTheOtherHas() throws IOException {
        try (ParquetReader file = write(
                WriteOptions.defaults().withPageRows(2), LongStream.range(0, 12).boxed())) {
            assertThat(chunk(file, 0).columnIndexRange()).isNotNull();
            assertThat(chunk(file, 1).columnIndexRange()).isNull();
            assertThat(matches(file, "x = 0 OR y > 1")).containsExactly(0L, 9L);
        }
    }

    @Test
    void aValueThatCameAfterTheDictionaryWasFullIsFound() throws IOException {
        WriteOptions options = WriteOptions.defaults()
                .withEncoding("x", Encoding.RLE_DICTIONARY)
                .withDictionaryBytes(200)
                .withPageRows(10);
        try (ParquetReader file = write(options, LongStream.range(0, 100).boxed())) {
            assertThat(chunk(file, 0).encodingStats())
                    .filteredOn(pages -> pages.pageType().isData())
                    .extracting(pages -> pages.encoding())
                    .containsExactly(Encoding.RLE_DICTIONARY, Encoding.PLAIN);
            assertThat(matches(file, "x = 98")).containsExactly(98L);
        }
    }

    @Test
    void aBloomFilterThatLacksAValueLeavesTheNulls() throws IOException {
        WriteOptions options = WriteOptions.defaults().withBloomFilter("x").withDictionaryBytes(0);
        try (ParquetReader file = write(options, Stream.of(1L, null, 3L))) {
            assertThat(matches(file, "x = 2 OR x IS NULL")).containsExactly((Long) null);
            assertThat(matches(file, "NOT (x = 2)")).containsExactly(1L, 3L);
        }
    }
}

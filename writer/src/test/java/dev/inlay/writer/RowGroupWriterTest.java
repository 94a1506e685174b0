package dev.inlay.writer;

import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.column;
import static dev.inlay.writer.Written.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.inlay.MemoryBudget;
import dev.inlay.codec.Compression;
import dev.inlay.format.BloomFilter;
import dev.inlay.format.ChunkIndexes;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.CompressionCodec;
import dev.inlay.metadata.RowGroup;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.LongVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RowGroupWriterTest {
    private static final Batch SMALL = longs(LongStream.of(1, 2, 3));

    private final ByteArrayOutputStream stream = new ByteArrayOutputStream();

    @Test
    void aCopiedRowGroupKeepsItsBytesStatisticsIndexesAndBloomFilter() throws IOException {
        Batch copied = longs(LongStream.range(0, 5000).map(i -> i / 100));
        Written source = Written.of(
                DEFAULTS.withCompression(Compression.GZIP).withPageRows(1000).withBloomFilter("c"), copied);
        try (RowGroupWriter out = ParquetWriter.to(stream).rowGroups(SMALL.schema())) {
            out.write(SMALL);
            out.copy(source.file, source.metadata.rowGroups().get(0));
            out.write(SMALL);
            out.commit();
        }

        Written written = new Written(stream.toByteArray());
        ColumnChunk chunk = written.metadata.rowGroups().get(1).chunks().get(0);
        assertThat(written.rows()).isEqualTo(Written.rows(SMALL, copied, SMALL));
        assertThat(chunk.codec()).isEqualTo(CompressionCodec.GZIP);
        assertThat(chunk.statistics()).isEqualTo(source.chunk().statistics());
        assertThat(ChunkIndexes.of(chunk, written.file).readOffsetIndex().offset(0))
                .isEqualTo(chunk.dataPageOffset());
        assertThat(ChunkIndexes.of(chunk, written.file)
                        .readColumnIndex()
                        .page(3)
                        .min())
                .isEqualTo(30L);
        assertThat(ChunkIndexes.of(chunk, written.file).mightContainAny(BloomFilter.hash(49L)))
                .isTrue();
        assertThat(ChunkIndexes.of(chunk, written.file).mightContainAny(BloomFilter.hash(50L)))
                .isFalse();
    }

    @Test
    void aRowGroupOfAnotherSchemaIsRefused() throws IOException {
        Written source = Written.of(DEFAULTS, column(Type.timestamp(TimeUnit.MILLIS), LongVector.of(1)));
        RowGroup group = source.metadata.rowGroups().get(0);
        try (RowGroupWriter out = ParquetWriter.to(stream).rowGroups(SMALL.schema())) {
            assertThat(out.canCopy(group)).isFalse();
            assertThatIllegalArgumentException().isThrownBy(() -> out.copy(source.file, group));
            out.commit();
        }
    }

    @Test
    void endingARowGroupWritesItAndFreesItsMemory() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(100 << 20);
        try (RowGroupWriter out =
                ParquetWriter.to(stream, DEFAULTS.withMemoryBudget(budget)).rowGroups(SMALL.schema())) {
            out.write(longs(new Random(1).longs(50_000)));
            assertThat(budget.used()).isGreaterThan(400_000);
            out.endRowGroup();
            out.endRowGroup();
            assertThat(budget.used()).isZero();
            assertThat(out.writtenBytes()).isGreaterThan(400_000);
            out.commit();
        }
        assertThat(new Written(stream.toByteArray()).rowGroupRows()).containsExactly(50_000L);
    }

    @Test
    void aFileCanBeEndedNearATargetSize() throws IOException {
        Random random = new Random(1);
        try (RowGroupWriter out =
                ParquetWriter.to(stream, DEFAULTS.withRowGroupRows(120_000)).rowGroups(SMALL.schema())) {
            while (!out.hasReached(300_000)) {
                out.write(longs(random.longs(1000, 0, 256)));
            }
            out.commit();
        }
        assertThat(stream.size()).isBetween(260_000, 305_000);
    }
}

package dev.inlay.writer;

import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.column;
import static dev.inlay.writer.Written.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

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
import dev.inlay.writer.internal.FileControl;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FileControlTest {
    private static final Batch SMALL = longs(LongStream.of(1, 2, 3));

    private final ByteArrayOutputStream stream = new ByteArrayOutputStream();

    @Test
    void anAppendedRowGroupKeepsItsBytesStatisticsIndexesAndBloomFilter() throws IOException {
        Batch copied = longs(LongStream.range(0, 5000).map(i -> i / 100));
        Written source = Written.of(
                DEFAULTS.withCompression(Compression.GZIP).withPageRows(1000).withBloomFilter("c"), copied);
        try (BatchWriter out = ParquetWriter.to(stream).batches(SMALL.schema())) {
            out.write(SMALL);
            ((FileControl) out).append(source.file, source.metadata.rowGroups().get(0));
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
        try (BatchWriter out = ParquetWriter.to(stream).batches(SMALL.schema())) {
            assertThat(((FileControl) out).canAppend(group)).isFalse();
            assertThatIllegalArgumentException().isThrownBy(() -> ((FileControl) out).append(source.file, group));
            out.commit();
        }
    }

    @Test
    void endingARowGroupWritesItAndFreesItsMemory() throws IOException {
        try (BatchWriter out = ParquetWriter.to(stream).batches(SMALL.schema())) {
            FileControl file = (FileControl) out;
            out.write(longs(new Random(1).longs(50_000)));
            assertThat(file.bufferedBytes()).isGreaterThan(400_000);
            file.endRowGroup();
            file.endRowGroup();
            assertThat(file.bufferedBytes()).isZero();
            assertThat(file.writtenBytes()).isGreaterThan(400_000);
            out.commit();
        }
        assertThat(new Written(stream.toByteArray()).rowGroupRows()).containsExactly(50_000L);
    }

    @Test
    void aFileCanBeEndedNearATargetSize() throws IOException {
        Random random = new Random(1);
        try (BatchWriter out =
                ParquetWriter.to(stream, DEFAULTS.withRowGroupRows(120_000)).batches(SMALL.schema())) {
            while (!((FileControl) out).hasReached(300_000)) {
                out.write(longs(random.longs(1000, 0, 256)));
            }
            out.commit();
        }
        assertThat(stream.size()).isBetween(260_000, 305_000);
    }
}

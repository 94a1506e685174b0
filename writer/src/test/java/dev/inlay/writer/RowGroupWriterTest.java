package dev.inlay.writer;

import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.column;
import static dev.inlay.writer.Written.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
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
import java.util.List;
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
    void aFileIsFilledToATargetSizeAtTheSameRowHoweverTheRowsAreBatched() throws IOException {
        Batch all = longs(new Random(1).longs(500_000, 0, 256));
        byte[] file = filled(all, 1000);
        assertThat(file.length).isBetween(260_000, 305_000);
        assertThat(filled(all, 777)).isEqualTo(file);
        assertThat(filled(all, 500_000)).isEqualTo(file);
    }

    private static byte[] filled(Batch all, int batchRows) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        WriteOptions options = DEFAULTS.withRowGroupRows(120_000);
        BatchChecker checker = BatchChecker.of(all.schema(), options);
        try (RowGroupWriter out = ParquetWriter.to(file, options).rowGroups(all.schema())) {
            int from = 0;
            while (out.fill(checker.check(all.slice(from, from + batchRows)), 0, batchRows, 300_000) == batchRows) {
                from += batchRows;
            }
            out.commit();
        }
        return file.toByteArray();
    }

    @Test
    void aBatchThatWasCheckedByLaxerRulesIsCheckedAgain() throws IOException {
        Batch descending = longs(LongStream.of(2, 1));
        CheckedBatch checked = BatchChecker.of(descending.schema(), DEFAULTS).check(descending);
        WriteOptions sorted = DEFAULTS.withSortOrder(
                List.of(SortKey.ascending(descending.schema().field(0).name())));
        RowGroupWriter out = ParquetWriter.to(stream, sorted).rowGroups(descending.schema());
        assertThatThrownBy(() -> out.fill(checked, 0, 2, 1000))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("row 1 of the file");
        out.abort();
    }
}

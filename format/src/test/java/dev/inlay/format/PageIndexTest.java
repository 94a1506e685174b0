package dev.inlay.format;

import static dev.inlay.format.OddFile.int32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.format.thrift.CompactWriter;
import dev.inlay.format.thrift.WireType;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.Statistics;
import java.io.IOException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PageIndexTest {
    @Test
    void anOffsetIndexFindsThePageOfEachRow() throws IOException {
        OffsetIndex index = offsetIndex(4, 30, 0, 34, 30, 1, 64, 40, 9);
        assertThat(LongStream.of(0, 1, 8, 9).mapToInt(index::pageOf)).containsExactly(0, 1, 1, 2);
        assertThat(index.rowCount(2)).isEqualTo(1);
        assertThat(index.offset(1)).isEqualTo(34);
        assertThat(index.size(2)).isEqualTo(40);
    }

    @Test
    void anOffsetIndexOutOfOrderOrOutsideItsChunkIsNotUsed() throws IOException {
        assertThat(offsetIndex()).isNull();
        assertThat(offsetIndex(4, 100, 1)).isNull();
        assertThat(offsetIndex(4, 101, 0)).isNull();
        assertThat(offsetIndex(4, 50, 0, 54, 50, 0)).isNull();
        assertThat(offsetIndex(4, 50, 0, 54, 50, 10)).isNull();
        assertThat(offsetIndex(4, 50, 0, 53, 50, 5)).isNull();
        assertThat(offsetIndex(-1, 0, -1, 4, 100, 0)).isNull();
        assertThat(offsetIndex(4, 40, 0, 54, 50, 5)).isNull();
        assertThat(offsetIndex(4, 90, 0)).isNull();
    }

    @Test
    void anIndexThatIsNotThriftIsCorrupt() {
        OddFile file = new OddFile().index(4, new byte[] {0x19, (byte) 0xFC, -1, -1, -1, 7});
        assertThatThrownBy(() -> ChunkIndexes.of(file.readChunk(), file.input()).readOffsetIndex())
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("column x, offset index at 104");
    }

    @Test
    void anOffsetIndexMayComeWithoutAColumnIndex() throws IOException {
        OddFile file = new OddFile().offsetIndex(4, 100, 0);
        assertThat(ChunkIndexes.of(file.readChunk(), file.input()).readColumnIndex(parsedOffsets(file)))
                .isNull();
    }

    @Test
    void anOffsetIndexThatPointsAtNoHeaderIsNotUsed() throws IOException {
        OddFile file = new OddFile().offsetIndex(4, 100, 0);
        assertThat(parsedOffsets(file)).isNotNull();
        assertThat(ChunkIndexes.of(file.readChunk(), file.input()).readOffsetIndex())
                .isNull();
    }

    @Test
    void pagesHaveTheirOwnBoundsAndCounts() throws IOException {
        ColumnIndex index = columnIndex(new OddFile(), true, 7, 1, 6);
        assertThat(index.page(0).max()).isEqualTo(7);
        assertThat(index.page(0).nullCount()).isEqualTo(1);
        assertThat(index.page(1).isAllNull()).isTrue();
        assertThat(index.page(1).hasBounds()).isFalse();
    }

    @Test
    void pagesAreDistrustedByTheSameRulesAsChunks() throws IOException {
        assertThat(columnIndex(new OddFile(), false, 7).page(0).nullCount()).isEqualTo(Statistics.UNKNOWN);
        assertThat(columnIndex(new OddFile(), false, 7, -3, 0).page(0).nullCount())
                .isEqualTo(Statistics.UNKNOWN);
        assertThat(columnIndex(new OddFile(), false, 2, 0, 0).page(0).hasBounds())
                .isFalse();
        assertThat(columnIndex(new OddFile().columnOrder(0), false, 7, 0, 0)).isNull();
    }

    @Test
    void anIndexThatCallsAPageNullAgainstItsCountsOrTheSchemaIsIgnored() throws IOException {
        assertThat(columnIndex(new OddFile(), true, 7, 0, 0)).isNull();
        assertThat(columnIndex(new OddFile(), true, 7, 0, 5)).isNull();
        assertThat(columnIndex(new OddFile(), true, 7, -1, -1)).isNull();
        assertThat(columnIndex(new OddFile(), false, 7, 4, 0)).isNull();
        assertThat(columnIndex(new OddFile().required(), true, 7)).isNull();
        assertThat(columnIndex(new OddFile().required(), true, 7, 0, 6)).isNull();
    }

    @Test
    void anIndexOfAnotherNumberOfPagesIsIgnored() throws IOException {
        assertThat(columnIndex(new OddFile(), false, 7, 0, 0, 0)).isNull();
    }

    private static OffsetIndex offsetIndex(long... pages) throws IOException {
        return parsedOffsets(new OddFile().offsetIndex(pages));
    }

    /** The file has no real pages, so this holds the index against the footer alone. */
    private static OffsetIndex parsedOffsets(OddFile file) throws IOException {
        ColumnChunk chunk = file.readChunk();
        OffsetIndex index = OffsetIndex.read(chunk, file.input());
        return index.fits(chunk) ? index : null;
    }

    /** Two pages, of four and six rows, whose least value is 3. */
    private static ColumnIndex columnIndex(OddFile file, boolean secondIsNull, int max, long... nullCounts)
            throws IOException {
        CompactWriter out =
                new CompactWriter().list(1, WireType.BOOLEAN, 2).element(false).element(secondIsNull);
        out.list(2, WireType.BINARY, 2).element(int32(3)).element(int32(3));
        out.list(3, WireType.BINARY, 2).element(int32(max)).element(int32(max));
        if (nullCounts.length > 0) {
            out.list(5, WireType.I64, nullCounts.length);
            LongStream.of(nullCounts).forEach(out::element);
        }
        file.offsetIndex(4, 50, 0, 54, 50, 4).index(6, out.finish());
        return ChunkIndexes.of(file.readChunk(), file.input()).readColumnIndex(parsedOffsets(file));
    }
}

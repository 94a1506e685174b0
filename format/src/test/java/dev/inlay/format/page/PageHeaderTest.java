package dev.inlay.format.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.format.thrift.CompactWriter;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.PageType;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PageHeaderTest {
    private static final List<PageHeader> HEADERS = List.of(
            PageHeader.dictionary(0, 0, 0),
            PageHeader.dataV1(70_000, 300, 20_000, Encoding.RLE_DICTIONARY),
            PageHeader.dataV2(90, 80, 7, Encoding.DELTA_BYTE_ARRAY, 2, 3, 4, 5, false));

    @Test
    void headersReadBackAsWrittenAndKnowTheirLength() {
        for (PageHeader header : HEADERS) {
            byte[] bytes = header.toBytes();
            byte[] padded = new byte[bytes.length + 9];
            System.arraycopy(bytes, 0, padded, 2, bytes.length);
            PageHeader parsed = PageHeader.parse(padded, 2, padded.length - 2);
            assertThat(parsed)
                    .usingRecursiveComparison()
                    .ignoringFields("headerSize")
                    .isEqualTo(header);
            assertThat(parsed.totalSize()).isEqualTo(bytes.length + header.compressedSize());
        }
    }

    @Test
    void aChecksumWithItsHighBitSetReadsBack() {
        PageHeader header = parse(HEADERS.get(1).toBytes(true, 0x8000_0001));
        assertThat(header.hasCrc()).isTrue();
        assertThat(header.crc()).isEqualTo(0x8000_0001);
    }

    @Test
    void everyPrefixOfALongHeaderAsksForMoreBytes() {
        CompactWriter out = start(0).begin(5).i32(1, 3).i32(2, 0).i32(3, 4).i32(4, 3);
        byte[] bytes = out.begin(5).binary(5, new byte[500]).end().end().finish();
        for (int length = 0; length < bytes.length; length++) {
            assertThat(PageHeader.parse(bytes, 0, length)).isNull();
        }
        assertThat(parse(bytes).definitionEncoding()).isEqualTo(Encoding.BIT_PACKED);
    }

    @Test
    void v2PagesAreCompressedUnlessTheySayNotAndMayMiscountNulls() {
        PageHeader header = parse(start(3).begin(8)
                .i32(1, 3)
                .i32(2, -1)
                .i32(3, 3)
                .i32(4, 0)
                .i32(5, 1)
                .i32(6, 0)
                .end()
                .finish());
        assertThat(header.compressed()).isTrue();
        assertThat(header.nullCount()).isEqualTo(-1);
    }

    @Test
    void unknownPageTypesCanBeSkipped() {
        PageHeader header = parse(start(9).finish());
        assertThat(header.type()).isEqualTo(PageType.UNKNOWN);
        assertThat(header.compressedSize()).isEqualTo(10);
    }

    @Test
    void missingOrImpossibleNumbersAreCorrupt() {
        for (byte[] bytes : List.of(
                new byte[8],
                start(0).finish(),
                start(0).begin(5).i32(1, 3).end().i32(1, 2).finish(),
                start(0).begin(7).i32(1, 3).end().finish(),
                PageHeader.dictionary(1, -1, 1).toBytes(),
                PageHeader.dataV1(1, 1, -1, Encoding.PLAIN).toBytes(),
                PageHeader.dataV2(9, 8, 1, Encoding.PLAIN, 0, 1, 4, 5, true).toBytes(),
                PageHeader.dataV2(9, 9, 1, Encoding.PLAIN, 0, 1, Integer.MAX_VALUE, 5, true)
                        .toBytes())) {
            assertThatThrownBy(() -> parse(bytes)).isInstanceOf(CorruptFileException.class);
        }
    }

    @Test
    void damagedHeadersAreCorruptIncompleteOrInRange() {
        Random random = new Random(3);
        for (int round = 0; round < 20_000; round++) {
            byte[] bytes = HEADERS.get(round % HEADERS.size()).toBytes();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            try {
                PageHeader header = parse(bytes);
                assertThat(header == null || (header.compressedSize() | header.valueCount()) >= 0)
                        .isTrue();
            } catch (CorruptFileException e) {
                assertThat(e).hasMessageContaining("page header");
            }
        }
    }

    private static CompactWriter start(int type) {
        return new CompactWriter().i32(1, type).i32(2, 10).i32(3, 10);
    }

    private static PageHeader parse(byte[] bytes) {
        return PageHeader.parse(bytes, 0, bytes.length);
    }
}

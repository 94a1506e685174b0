package dev.inlay.format.page;

import static dev.inlay.format.thrift.CompactReader.END;

import dev.inlay.CorruptFileException;
import dev.inlay.format.thrift.CompactReader;
import dev.inlay.format.thrift.CompactWriter;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.PageType;
import org.jspecify.annotations.Nullable;

/**
 * The header of any page. Sizes and counts that were parsed are not negative, and a V2 page's levels fit both its sizes.
 *
 * @param uncompressedSize the bytes of the page's body once decompressed
 * @param compressedSize the bytes of the body in the file, which {@code crc} covers
 * @param valueCount a data page's levels, or a dictionary's entries
 * @param nullCount V2 only, and unchecked: writers have got it wrong
 * @param rowCount V2 only
 * @param repetitionBytes V2 only: the length of the repetition levels, which come first and uncompressed
 * @param definitionBytes V2 only: the length of the definition levels, which come next and uncompressed
 * @param compressed false only for a V2 page whose values are stored as they are
 * @param headerSize the bytes of the header itself if it was parsed, else 0
 */
public record PageHeader(
        PageType type,
        int uncompressedSize,
        int compressedSize,
        boolean hasCrc,
        int crc,
        int valueCount,
        Encoding encoding,
        Encoding repetitionEncoding,
        Encoding definitionEncoding,
        int nullCount,
        int rowCount,
        int repetitionBytes,
        int definitionBytes,
        boolean compressed,
        int headerSize) {

    // The fields of the Thrift struct that hold each page type's own header.
    private static final int V1_FIELD = 5;
    private static final int DICTIONARY_FIELD = 7;
    private static final int V2_FIELD = 8;

    /** A dictionary page of PLAIN values. */
    public static PageHeader dictionary(int uncompressedSize, int compressedSize, int valueCount) {
        return new Fields(PageType.DICTIONARY_PAGE, uncompressedSize, compressedSize, valueCount, Encoding.PLAIN)
                .toHeader(0);
    }

    /** A V1 data page with RLE levels. */
    public static PageHeader dataV1(int uncompressedSize, int compressedSize, int valueCount, Encoding encoding) {
        return new Fields(PageType.DATA_PAGE, uncompressedSize, compressedSize, valueCount, encoding).toHeader(0);
    }

    /** A V2 data page. Both sizes include the levels. */
    public static PageHeader dataV2(
            int uncompressedSize,
            int compressedSize,
            int valueCount,
            Encoding encoding,
            int nullCount,
            int rowCount,
            int repetitionBytes,
            int definitionBytes,
            boolean compressed) {
        Fields fields = new Fields(PageType.DATA_PAGE_V2, uncompressedSize, compressedSize, valueCount, encoding);
        fields.nullCount = nullCount;
        fields.rowCount = rowCount;
        fields.repetitionBytes = repetitionBytes;
        fields.definitionBytes = definitionBytes;
        fields.compressed = compressed;
        return fields.toHeader(0);
    }

    /**
     * Parses the header at {@code start}, or returns null if it is longer than {@code length} bytes.
     *
     * @throws CorruptFileException if no further bytes could make it valid; the caller adds the place
     */
    public static @Nullable PageHeader parse(byte[] bytes, int start, int length) {
        CompactReader in = new CompactReader(bytes, start, start + length);
        Fields fields = new Fields(PageType.UNKNOWN, -1, -1, -1, Encoding.UNKNOWN);
        try {
            fields.read(in);
        } catch (CorruptFileException e) {
            if (in.ranOut()) {
                return null;
            }
            throw e.at("the page header is damaged");
        }
        return fields.toHeader(in.position() - start);
    }

    /** The header and the body together, in the file. */
    public long totalSize() {
        return (long) headerSize + compressedSize;
    }

    /** This header with the CRC-32 of the body as it is stored. */
    public PageHeader withCrc(int crc) {
        return new PageHeader(
                type,
                uncompressedSize,
                compressedSize,
                true,
                crc,
                valueCount,
                encoding,
                repetitionEncoding,
                definitionEncoding,
                nullCount,
                rowCount,
                repetitionBytes,
                definitionBytes,
                compressed,
                0);
    }

    @SuppressWarnings("EnumOrdinal") // PageType is declared in the format's order.
    public byte[] toBytes() {
        CompactWriter out = new CompactWriter();
        out.i32(1, type.ordinal()).i32(2, uncompressedSize).i32(3, compressedSize);
        if (hasCrc) {
            out.i32(4, crc);
        }
        out.begin(fieldOf(type)).i32(1, valueCount);
        if (type == PageType.DATA_PAGE_V2) {
            out.i32(2, nullCount).i32(3, rowCount).i32(4, encoding.id());
            out.i32(5, definitionBytes).i32(6, repetitionBytes).bool(7, compressed);
        } else {
            out.i32(2, encoding.id());
        }
        if (type == PageType.DATA_PAGE) {
            out.i32(3, definitionEncoding.id()).i32(4, repetitionEncoding.id());
        }
        return out.end().finish();
    }

    private static int fieldOf(PageType type) {
        return switch (type) {
            case DATA_PAGE -> V1_FIELD;
            case DICTIONARY_PAGE -> DICTIONARY_FIELD;
            case DATA_PAGE_V2 -> V2_FIELD;
            case INDEX_PAGE, UNKNOWN -> 0;
        };
    }

    /** A header in the making, with the values that absent fields have. */
    private static final class Fields {
        PageType type;
        int uncompressedSize;
        int compressedSize;
        boolean hasCrc;
        int crc;
        int valueCount;
        Encoding encoding;
        Encoding repetitionEncoding = Encoding.RLE;
        Encoding definitionEncoding = Encoding.RLE;
        int nullCount;
        int rowCount;
        int repetitionBytes;
        int definitionBytes;
        boolean compressed = true;

        Fields(PageType type, int uncompressedSize, int compressedSize, int valueCount, Encoding encoding) {
            this.type = type;
            this.uncompressedSize = uncompressedSize;
            this.compressedSize = compressedSize;
            this.valueCount = valueCount;
            this.encoding = encoding;
        }

        void read(CompactReader in) {
            int typeId = -1;
            for (int id = in.firstField(); id != END; id = in.nextField(id)) {
                switch (id) {
                    case 1 -> {
                        if (typeId != -1) {
                            // The fields of two types would mix.
                            throw new CorruptFileException("it states its type twice");
                        }
                        typeId = in.i32(-1);
                        type = PageType.of(typeId);
                    }
                    case 2 -> uncompressedSize = in.i32(-1);
                    case 3 -> compressedSize = in.i32(-1);
                    case 4 -> {
                        hasCrc = true;
                        crc = (int) in.i64(0);
                    }
                    case V1_FIELD, DICTIONARY_FIELD, V2_FIELD -> readOwnHeader(in, id);
                    default -> in.skip();
                }
            }
            valueCount = fieldOf(type) == 0 ? 0 : valueCount;
            if ((typeId | uncompressedSize | compressedSize | valueCount | rowCount) < 0) {
                throw new CorruptFileException(
                        "its type (" + typeId + "), sizes (" + compressedSize + ", " + uncompressedSize
                                + ") or counts (" + valueCount + ", " + rowCount + ") are missing or negative");
            } else if ((repetitionBytes | definitionBytes) < 0
                    || (long) repetitionBytes + definitionBytes > Math.min(compressedSize, uncompressedSize)) {
                throw new CorruptFileException("levels of " + repetitionBytes + " and " + definitionBytes
                        + " bytes do not fit a page of " + Math.min(compressedSize, uncompressedSize));
            }
        }

        private void readOwnHeader(CompactReader in, int field) {
            if (field != fieldOf(type)) {
                in.skip();
            } else if (field == V2_FIELD) {
                readV2(in);
            } else {
                for (int id = in.firstField(); id != END; id = in.nextField(id)) {
                    switch (field == DICTIONARY_FIELD && id > 2 ? 0 : id) {
                        case 1 -> valueCount = in.i32(-1);
                        case 2 -> encoding = Encoding.of(in.i32(-1));
                        case 3 -> definitionEncoding = Encoding.of(in.i32(-1));
                        case 4 -> repetitionEncoding = Encoding.of(in.i32(-1));
                        default -> in.skip();
                    }
                }
            }
        }

        private void readV2(CompactReader in) {
            rowCount = -1;
            definitionBytes = -1;
            repetitionBytes = -1;
            for (int id = in.firstField(); id != END; id = in.nextField(id)) {
                switch (id) {
                    case 1 -> valueCount = in.i32(-1);
                    case 2 -> nullCount = in.i32(-1);
                    case 3 -> rowCount = in.i32(-1);
                    case 4 -> encoding = Encoding.of(in.i32(-1));
                    case 5 -> definitionBytes = in.i32(-1);
                    case 6 -> repetitionBytes = in.i32(-1);
                    case 7 -> compressed = in.bool(true);
                    default -> in.skip();
                }
            }
        }

        PageHeader toHeader(int headerSize) {
            return new PageHeader(
                    type,
                    uncompressedSize,
                    compressedSize,
                    hasCrc,
                    crc,
                    valueCount,
                    encoding,
                    repetitionEncoding,
                    definitionEncoding,
                    nullCount,
                    rowCount,
                    repetitionBytes,
                    definitionBytes,
                    compressed,
                    headerSize);
        }
    }
}

package dev.inlay.metadata;

import static dev.inlay.metadata.Statistics.UNKNOWN;
import static dev.inlay.metadata.thrift.CompactReader.END;

import dev.inlay.CorruptFileException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.metadata.thrift.CompactReader;
import dev.inlay.metadata.thrift.WireType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Thrift's ColumnChunk and ColumnMetaData as they are stored. Nothing changes after the constructor. */
final class ChunkFields {
    /** A sound list has one entry at most for each pair of page type and encoding. */
    private static final int MOST_ENCODING_STATS = 1024;

    final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
    final List<EncodingStat> encodingStats = new ArrayList<>();
    int physicalType = -1;
    int codec = -1;
    long valueCount = -1;
    long uncompressedSize = -1;
    long compressedSize = -1;
    long dataPageOffset = -1;
    long dictionaryPageOffset;
    long bloomFilterOffset;
    int bloomFilterLength;
    long offsetIndexOffset;
    int offsetIndexLength;
    long columnIndexOffset;
    int columnIndexLength;
    int geospatialStart = -1;
    private int statisticsStart = -1;

    ChunkFields(CompactReader in) {
        for (int id = in.firstField(); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> refuseOtherFile(in);
                case 3 -> readMetadata(in);
                case 4 -> offsetIndexOffset = in.i64(0);
                case 5 -> offsetIndexLength = in.i32(0);
                case 6 -> columnIndexOffset = in.i64(0);
                case 7 -> columnIndexLength = in.i32(0);
                case 8, 9 ->
                    throw new UnsupportedFeatureException(
                            "the column is encrypted, and Inlay does not decrypt; select only other columns");
                default -> in.skip();
            }
        }
        if (codec < 0 || valueCount < 0 || compressedSize < 0 || dataPageOffset < 0) {
            throw new CorruptFileException("the chunk's codec, value count, size or offset is missing or negative");
        }
    }

    private static void refuseOtherFile(CompactReader in) {
        String path = in.string();
        if (path != null && !path.isEmpty()) {
            throw new UnsupportedFeatureException(
                    "the chunk lies in another file, " + path + "; read that one instead");
        }
    }

    private void readMetadata(CompactReader in) {
        for (int id = in.firstField(); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> physicalType = in.i32(-1);
                case 2 -> readEncodings(in);
                case 4 -> codec = in.i32(-1);
                case 5 -> valueCount = in.i64(-1);
                case 6 -> uncompressedSize = in.i64(-1);
                case 7 -> compressedSize = in.i64(-1);
                case 9 -> dataPageOffset = in.i64(-1);
                case 11 -> dictionaryPageOffset = in.i64(0);
                case 12 -> statisticsStart = in.passStruct();
                case 13 -> readEncodingStats(in);
                case 14 -> bloomFilterOffset = in.i64(0);
                case 15 -> bloomFilterLength = in.i32(0);
                case 17 -> geospatialStart = in.passStruct();
                default -> in.skip();
            }
        }
    }

    private void readEncodings(CompactReader in) {
        for (int left = in.list(WireType.I32); left > 0; left--) {
            encodings.add(Encoding.of(in.i32(-1)));
        }
    }

    private void readEncodingStats(CompactReader in) {
        int entries = in.list(WireType.STRUCT);
        if (entries > MOST_ENCODING_STATS) {
            throw new CorruptFileException("the chunk's encoding statistics have " + entries + " entries");
        }
        encodingStats.clear();
        for (int left = entries; left > 0; left--) {
            int pageType = -1;
            int encoding = -1;
            int count = -1;
            for (int id = in.firstField(); id != END; id = in.nextField(id)) {
                switch (id) {
                    case 1 -> pageType = in.i32(-1);
                    case 2 -> encoding = in.i32(-1);
                    case 3 -> count = in.i32(-1);
                    default -> in.skip();
                }
            }
            if (pageType < 0 || encoding < 0 || count < 0) {
                throw new CorruptFileException("an entry of the chunk's encoding statistics is incomplete");
            }
            encodingStats.add(new EncodingStat(PageType.of(pageType), Encoding.of(encoding), count));
        }
    }

    Statistics statistics(FooterBytes footer, StatisticsTrust trust) {
        if (statisticsStart < 0) {
            return trust.counts(valueCount, UNKNOWN, UNKNOWN);
        }
        byte[] deprecatedMax = null;
        byte[] deprecatedMin = null;
        byte[] max = null;
        byte[] min = null;
        boolean maxExact = false;
        boolean minExact = false;
        long nullCount = UNKNOWN;
        long nanCount = UNKNOWN;
        CompactReader in = footer.at(statisticsStart);
        for (int id = in.firstField(); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> deprecatedMax = in.binary();
                case 2 -> deprecatedMin = in.binary();
                case 3 -> nullCount = in.i64(UNKNOWN);
                case 5 -> max = in.binary();
                case 6 -> min = in.binary();
                case 7 -> maxExact = in.bool(false);
                case 8 -> minExact = in.bool(false);
                case 9 -> nanCount = in.i64(UNKNOWN);
                default -> in.skip();
            }
        }
        Statistics counts = trust.counts(valueCount, nullCount, nanCount);
        if (trust.usesBounds() && (min != null || max != null)) {
            return trust.withBounds(counts, min, minExact, max, maxExact);
        }
        return trust.usesDeprecatedBounds()
                ? trust.withBounds(counts, deprecatedMin, false, deprecatedMax, false)
                : counts;
    }
}

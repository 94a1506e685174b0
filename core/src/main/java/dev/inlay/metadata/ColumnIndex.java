package dev.inlay.metadata;

import static dev.inlay.metadata.Statistics.UNKNOWN;
import static dev.inlay.metadata.thrift.CompactReader.END;

import dev.inlay.CorruptFileException;
import dev.inlay.metadata.thrift.CompactReader;
import dev.inlay.metadata.thrift.WireType;
import dev.inlay.schema.Column;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The statistics of each data page of a chunk, in the order of its {@link OffsetIndex}. Immutable. */
public final class ColumnIndex {
    private final byte[] bytes;
    private final Column column;
    private final boolean flat;
    private final OffsetIndex pages;
    private final StatisticsTrust trust;
    private final boolean[] nullPages;

    // The start and the end in bytes of each page's bound, in turn.
    private final int[] mins;
    private final int[] maxes;

    private final long @Nullable [] nullCounts;
    private final long @Nullable [] nanCounts;

    private ColumnIndex(byte[] bytes, CompactReader in, Column column, OffsetIndex pages, StatisticsTrust trust) {
        this.bytes = bytes;
        this.column = column;
        this.flat = column.maxRepetitionLevel() == 0;
        this.pages = pages;
        this.trust = trust;
        boolean[] foundNullPages = null;
        int[] foundMins = null;
        int[] foundMaxes = null;
        long[] foundNullCounts = null;
        long[] foundNanCounts = null;
        int pageCount = pages.pageCount();
        for (int id = in.firstField(); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> foundNullPages = readFlags(in, pageCount);
                case 2 -> foundMins = passBounds(in, pageCount);
                case 3 -> foundMaxes = passBounds(in, pageCount);
                case 5 -> foundNullCounts = readCounts(in, pageCount);
                case 8 -> foundNanCounts = readCounts(in, pageCount);
                default -> in.skip();
            }
        }
        if (foundNullPages == null || foundMins == null || foundMaxes == null) {
            throw new CorruptFileException("it lacks its null pages or its bounds");
        }
        nullPages = foundNullPages;
        mins = foundMins;
        maxes = foundMaxes;
        nullCounts = foundNullCounts;
        nanCounts = foundNanCounts;
    }

    static @Nullable ColumnIndex parse(
            byte[] bytes, int start, int length, Column column, OffsetIndex pages, StatisticsTrust trust) {
        if (!trust.usesBounds()) {
            return null;
        }
        ColumnIndex index =
                new ColumnIndex(bytes, new CompactReader(bytes, start, start + length), column, pages, trust);
        return index.isBelievable() ? index : null;
    }

    public int pageCount() {
        return nullPages.length;
    }

    /** What can be trusted of a page's statistics, by the same rules as for a chunk. The bounds are never exact. */
    public Statistics page(int page) {
        long nulls = nullCounts == null ? UNKNOWN : nullCounts[page];
        long values = flat ? pages.rowCount(page) : UNKNOWN;
        if (nullPages[page]) {
            return Statistics.of(column.type(), flat ? values : nulls, 0, true);
        }
        Statistics counts = trust.counts(values, nulls, nanCounts == null ? UNKNOWN : nanCounts[page]);
        return trust.withBounds(counts, bound(mins, page), false, bound(maxes, page), false);
    }

    private byte[] bound(int[] places, int page) {
        return Arrays.copyOfRange(bytes, places[2 * page], places[2 * page + 1]);
    }

    private boolean isBelievable() {
        for (int page = 0; page < nullPages.length; page++) {
            long nulls = nullCounts == null ? UNKNOWN : nullCounts[page];
            if (!trust.believesPage(nullPages[page], nullCounts != null, nulls, pages.rowCount(page), flat)) {
                return false;
            }
        }
        return true;
    }

    private static boolean[] readFlags(CompactReader in, int pageCount) {
        boolean[] flags = new boolean[checked(in.list(WireType.BOOLEAN), pageCount)];
        for (int page = 0; page < pageCount; page++) {
            flags[page] = in.boolElement();
        }
        return flags;
    }

    private static int[] passBounds(CompactReader in, int pageCount) {
        int[] places = new int[2 * checked(in.list(WireType.BINARY), pageCount)];
        for (int page = 0; page < pageCount; page++) {
            int length = in.passBinary();
            places[2 * page] = in.position() - length;
            places[2 * page + 1] = in.position();
        }
        return places;
    }

    private static long @Nullable [] readCounts(CompactReader in, int pageCount) {
        int size = in.list(WireType.I64);
        if (size <= 0) {
            return null;
        }
        long[] counts = new long[checked(size, pageCount)];
        for (int page = 0; page < pageCount; page++) {
            counts[page] = in.i64(UNKNOWN);
        }
        return counts;
    }

    private static int checked(int size, int pageCount) {
        if (size != pageCount) {
            throw new CorruptFileException("it describes " + size + " pages, but the offset index has " + pageCount);
        }
        return size;
    }
}

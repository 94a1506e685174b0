package dev.inlay.metadata;

import static dev.inlay.metadata.thrift.CompactReader.END;

import dev.inlay.CorruptFileException;
import dev.inlay.metadata.thrift.CompactReader;
import dev.inlay.schema.Column;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StoredSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file's footer. Column chunks are parsed only when asked for. Immutable, and usable after the file is closed. */
public final class FileMetadata {
    // About what the objects for each take on the heap.
    private static final int ROW_GROUP_BYTES = 64;
    private static final int KEY_VALUE_BYTES = 128;

    /** Less than any data page's header. A page has no more rows than an int counts. */
    private static final int LEAST_PAGE_BYTES = 10;

    final FooterBytes bytes;
    final WriterFaults faults;

    /** Null unless the file's early dates are to be rebased. */
    private final @Nullable HybridCalendar calendar;

    private final SchemaElements elements;

    /** Where the elements begin in the footer's bytes. */
    private final int elementsStart;

    private final Schema schema;
    private final List<RowGroup> rowGroups;
    private final long rowCount;
    private final Map<String, @Nullable String> keyValues;
    private final @Nullable String createdBy;
    private final int[] columnOrders;

    /** The index of the column that each of a row group's chunks stores; null where that is the chunk's position. */
    private final int @Nullable [] chunkColumns;

    FileMetadata(FooterBytes bytes, int maxDepth, Allowance allowance, @Nullable FileMetadata sibling) {
        this(bytes, maxDepth, allowance, sibling, true);
    }

    private FileMetadata(
            FooterBytes bytes, int maxDepth, Allowance allowance, @Nullable FileMetadata sibling, boolean rebasing) {
        this.bytes = bytes;
        SchemaElements foundElements = null;
        int foundStart = 0;
        List<RowGroup> foundRowGroups = null;
        Map<String, @Nullable String> foundKeyValues = Map.of();
        String foundCreatedBy = null;
        int[] foundOrders = {};
        long statedRows = 0;
        CompactReader in = bytes.at(0);
        try {
            for (int id = in.firstField(); id != END; id = in.nextField(id)) {
                switch (id) {
                    case 2 -> {
                        foundStart = in.position();
                        foundElements = readElements(in, maxDepth, allowance, sibling);
                    }
                    case 3 -> statedRows = in.i64(0);
                    case 4 -> foundRowGroups = readRowGroups(in, allowance);
                    case 5 -> foundKeyValues = readKeyValues(in, allowance);
                    case 6 -> foundCreatedBy = allowance.string(in);
                    case 7 -> foundOrders = readColumnOrders(in, allowance);
                    default -> in.skip();
                }
            }
            if (foundElements == null || foundRowGroups == null) {
                throw new CorruptFileException(
                        "it has no " + (foundElements == null ? "schema" : "list of row groups"));
            }
            rowCount = checkedRowCount(foundRowGroups, foundElements.leafCount());
        } catch (CorruptFileException e) {
            throw e.at("the footer at offset " + bytes.offset + " is damaged");
        }
        elements = foundElements;
        elementsStart = foundStart;
        rowGroups = foundRowGroups;
        keyValues = foundKeyValues;
        createdBy = foundCreatedBy;
        columnOrders = foundOrders.length == elements.leafCount() ? foundOrders : new int[elements.leafCount()];
        faults = WriterFaults.of(createdBy);
        calendar = rebasing && !keyValues.isEmpty() ? HybridCalendar.of(keyValues) : null;
        if (sibling != null && sibling.elements.equals(elements)) {
            schema = sibling.schema;
            chunkColumns = sibling.chunkColumns;
        } else {
            BitSet unstored = new BitSet();
            schema = elements.schema().resolve(unstored);
            chunkColumns = unstored.isEmpty() ? null : chunkColumns(unstored, elements.leafCount());
        }
        if (statedRows != 0 && statedRows != rowCount) {
            rowGroups.forEach(RowGroup::checkRowCount);
        }
    }

    public Schema schema() {
        return schema;
    }

    /** How messages refer to the file. */
    public String fileName() {
        return bytes.fileName;
    }

    /** Whether row groups have a chunk for this column; all do but the value of a map that stores only keys. */
    public boolean isStored(Column column) {
        return chunkPosition(column.index()) >= 0;
    }

    /** The schema as the footer spells it, legacy forms included. */
    public StoredSchema storedSchema() {
        return elements.schema();
    }

    /**
     * Whether a field has an annotation that is unknown or does not fit it. The {@link #schema()} leaves such annotations
     * out, so a file written with it would lose them.
     */
    public boolean hasUnknownAnnotations() {
        return !elements.isFullyUnderstood();
    }

    /** The sum over the row groups. The footer's own count is not used, since some writers leave it 0. */
    public long rowCount() {
        return rowCount;
    }

    public List<RowGroup> rowGroups() {
        return rowGroups;
    }

    /** The application's metadata in stored order. A key may have no value; of a repeated key the last value counts. */
    public Map<String, @Nullable String> keyValues() {
        return keyValues;
    }

    /** The program that wrote the file, or null if it gave no name. */
    public @Nullable String createdBy() {
        return createdBy;
    }

    /** The same footer, by which dates and timestamps in Spark's {@link HybridCalendar} are read as they are stored. */
    public FileMetadata withoutRebasing() {
        return calendar == null
                ? this
                : new FileMetadata(bytes, Integer.MAX_VALUE, new Allowance(bytes.maxBytes, 0, null), this, false);
    }

    /** Where the footer begins. No page, index or bloom filter reaches past this. */
    public long footerOffset() {
        return bytes.offset;
    }

    /** The CRC-32C of the footer's bytes, which tells one version of a file from another. */
    public int footerChecksum() {
        return bytes.checksum();
    }

    /** The footer's bytes, without the eight that end the file. */
    public int footerSize() {
        return bytes.size();
    }

    @Override
    public String toString() {
        return bytes.fileName + ": " + rowCount + " rows in " + rowGroups.size() + " row groups";
    }

    /** The column's position among a row group's chunks, or a negative number if it has no chunks. */
    int chunkPosition(int columnIndex) {
        return chunkColumns == null ? columnIndex : Arrays.binarySearch(chunkColumns, columnIndex);
    }

    int columnIndex(int chunkPosition) {
        return chunkColumns == null ? chunkPosition : chunkColumns[chunkPosition];
    }

    /** The rules for a chunk of a column, whose bounds {@code rebase} moves unless it is null. */
    StatisticsTrust trust(Column column, WriterFaults writer, boolean dictionary, @Nullable CalendarRebase rebase) {
        int position = chunkPosition(column.index());
        return new StatisticsTrust(
                column, columnOrders[position], elements.isUnderstood(position), writer, dictionary, rebase);
    }

    @Nullable
    CalendarRebase rebase(Column column) {
        return calendar == null ? null : calendar.rebase(column.type());
    }

    private SchemaElements readElements(
            CompactReader in, int maxDepth, Allowance allowance, @Nullable FileMetadata sibling) {
        if (sibling != null
                && in.atList()
                && bytes.matches(in.position(), sibling.bytes, sibling.elementsStart, sibling.elements.storedBytes())
                && sibling.elements.keepsWithin(maxDepth)) {
            return sibling.elements.passAgain(in, allowance);
        }
        return new SchemaElements(in, maxDepth, allowance);
    }

    private @Nullable List<RowGroup> readRowGroups(CompactReader in, Allowance allowance) {
        int count = allowance.list(in, ROW_GROUP_BYTES);
        List<RowGroup> groups = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            groups.add(new RowGroup(this, i, in, allowance));
        }
        return count < 0 ? null : List.copyOf(groups);
    }

    private long checkedRowCount(List<RowGroup> rowGroups, int leafCount) {
        long sum = 0;
        for (RowGroup group : rowGroups) {
            sum += group.rowCount();
            if (sum < 0) {
                throw new CorruptFileException("its row counts add up to more than a long holds");
            } else if (group.chunkCount() != leafCount) {
                throw new CorruptFileException("row group " + group.index() + " has " + group.chunkCount()
                        + " column chunks, but the schema has " + leafCount + " columns");
            }
        }
        if (leafCount > 0 && sum / Integer.MAX_VALUE > bytes.offset / LEAST_PAGE_BYTES) {
            throw new CorruptFileException(sum + " rows cannot fit " + bytes.offset + " bytes");
        }
        return sum;
    }

    private static Map<String, @Nullable String> readKeyValues(CompactReader in, Allowance allowance) {
        Map<String, @Nullable String> pairs = new LinkedHashMap<>();
        for (int left = allowance.list(in, KEY_VALUE_BYTES); left > 0; left--) {
            String key = null;
            String value = null;
            for (int id = in.firstField(); id != END; id = in.nextField(id)) {
                switch (id) {
                    case 1 -> key = allowance.string(in);
                    case 2 -> value = allowance.string(in);
                    default -> in.skip();
                }
            }
            if (key == null) {
                throw new CorruptFileException("a key/value pair has no key");
            }
            pairs.put(key, value);
        }
        return Collections.unmodifiableMap(pairs);
    }

    private static int[] readColumnOrders(CompactReader in, Allowance allowance) {
        int[] orders = new int[Math.max(0, allowance.list(in, Integer.BYTES))];
        for (int i = 0; i < orders.length; i++) {
            orders[i] = in.choice();
        }
        return orders;
    }

    private static int[] chunkColumns(BitSet unstored, int leafCount) {
        int[] columns = new int[leafCount];
        for (int i = 0; i < leafCount; i++) {
            columns[i] = unstored.nextClearBit(i == 0 ? 0 : columns[i - 1] + 1);
        }
        return columns;
    }
}

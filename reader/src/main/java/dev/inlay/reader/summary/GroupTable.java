package dev.inlay.reader.summary;

import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct combinations of some keys from 0. The first key's ids are the groups by that key alone. Each
 * further key numbers the pairs of a group so far and an id of its own. Without keys, there is the one group 0.
 */
final class GroupTable {
    /** Shorter runs are not worth finding. */
    private static final int SHORTEST_RUN = 32;

    /** So many short runs are put up with, since a batch may begin at the end of a long one. */
    private static final int SPARE_RUNS = 4;

    private final List<KeyIds> keys;
    private final List<LongIds> pairs = new ArrayList<>();
    private int[] groups = {0};
    private int[] ids = {};

    GroupTable(List<PrimitiveType> types) {
        this.keys = types.stream().map(KeyIds::of).toList();
        while (pairs.size() < keys.size() - 1) {
            pairs.add(new LongIds());
        }
    }

    int size() {
        return keys.isEmpty() ? 1 : (pairs.isEmpty() ? keys.get(0).table : pairs.get(pairs.size() - 1)).size();
    }

    /** The groups of some rows, by runs where they have long ones. It is valid until the next call. */
    GroupedRows group(List<ColumnVector> values, int rowCount) {
        int[] runStarts = keys.isEmpty() ? new int[] {0, rowCount} : runStarts(values, rowCount);
        if (runStarts == null) {
            return new GroupedRows(rowCount, groupsOf(values), null, size());
        }
        int[] firstRows = Arrays.copyOf(runStarts, runStarts.length - 1);
        int[] ofRuns = groupsOf(values.stream().map(key -> key.take(firstRows)).toList());
        return new GroupedRows(rowCount, ofRuns, runStarts, size());
    }

    /** The group of each row, in an array that the next call reuses. */
    int[] groupsOf(List<ColumnVector> values) {
        for (int key = 0; key < keys.size(); key++) {
            int size = values.get(key).size();
            if (ids.length < size) {
                groups = new int[size];
                ids = new int[size];
            }
            keys.get(key).assign(values.get(key), key == 0 ? groups : ids);
            if (key > 0) {
                LongIds table = pairs.get(key - 1);
                for (int i = 0; i < size; i++) {
                    groups[i] = table.idOf(pair(groups[i], ids[i]));
                }
            }
        }
        return groups;
    }

    private static long pair(int group, int id) {
        return (long) group << 32 | id;
    }

    /** Null unless the rows come in long runs of equal keys. */
    private static int @Nullable [] runStarts(List<ColumnVector> values, int rowCount) {
        for (ColumnVector key : values) {
            if (key.nullCount() % rowCount != 0) {
                return null;
            }
        }
        int[] starts = new int[rowCount / SHORTEST_RUN + SPARE_RUNS + 2];
        int runs = 0;
        while (starts[runs] < rowCount) {
            if (runs > starts[runs] / SHORTEST_RUN + SPARE_RUNS) {
                return null;
            }
            int end = rowCount;
            for (ColumnVector key : values) {
                end = key.isNull(0) ? end : endOfRun(key, starts[runs], end);
            }
            starts[++runs] = end;
        }
        return Arrays.copyOf(starts, runs + 1);
    }

    /** A row up to which all values equal that at {@code start}. Only integers and dictionary ids are looked at. */
    private static int endOfRun(ColumnVector key, int start, int limit) {
        int[] ints = key instanceof IntVector own ? own.array() : key instanceof BinaryVector own ? own.ids() : null;
        int equal = 0;
        if (ints != null) {
            equal = Arrays.mismatch(ints, start, limit - 1, ints, start + 1, limit);
        } else if (key instanceof LongVector longs) {
            equal = Arrays.mismatch(longs.array(), start, limit - 1, longs.array(), start + 1, limit);
        }
        return equal < 0 ? limit : start + 1 + equal;
    }

    /** The keys of these groups. */
    List<ColumnVector> keysOf(int[] chosen) {
        ColumnVector[] values = new ColumnVector[keys.size()];
        int[] before = chosen;
        for (int key = keys.size() - 1; key > 0; key--) {
            LongIds table = pairs.get(key - 1);
            values[key] = keys.get(key)
                    .values(Arrays.stream(before).map(id -> (int) table.key(id)).toArray());
            before = Arrays.stream(before)
                    .map(id -> (int) (table.key(id) >>> 32))
                    .toArray();
        }
        if (!keys.isEmpty()) {
            values[0] = keys.get(0).values(before);
        }
        return List.of(values);
    }

    /** All groups in the order of their keys, with nulls last. */
    int[] sorted() {
        int[] sorted = keys.isEmpty() ? new int[1] : keys.get(0).sorted();
        for (int key = 1; key < keys.size(); key++) {
            sorted = sortPairs(pairs.get(key - 1), sorted, keys.get(key).sorted());
        }
        return sorted;
    }

    /** Pairs of ranks sort as plain longs. */
    private static int[] sortPairs(LongIds table, int[] sortedGroups, int[] sortedIds) {
        int[] groupRanks = Positions.inverse(sortedGroups);
        int[] idRanks = Positions.inverse(sortedIds);
        long[] ranks = new long[table.size()];
        Arrays.setAll(ranks, i -> pair(groupRanks[(int) (table.key(i) >>> 32)], idRanks[(int) table.key(i)]));
        Arrays.sort(ranks);
        return Arrays.stream(ranks)
                .mapToInt(rank -> table.idOf(pair(sortedGroups[(int) (rank >>> 32)], sortedIds[(int) rank])))
                .toArray();
    }

    long byteCount() {
        long bytes = 0;
        for (int key = 0; key < keys.size(); key++) {
            bytes += keys.get(key).byteCount()
                    + (key == 0 ? 0 : pairs.get(key - 1).byteCount());
        }
        return bytes;
    }
}

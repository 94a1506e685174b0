package dev.inlay.benchmarks.jdk25;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.engines.Condition;
import dev.inlay.benchmarks.engines.Condition.Between;
import dev.inlay.benchmarks.engines.Condition.Equal;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.Tally;
import dev.inlay.schema.Layout;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.connector.SourcePage;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Does with Trino's pages what its engine would: tests rows on raw arrays and dictionary ids, and loads a column only
 * while rows are left.
 */
final class TrinoPages {
    private final Query query;
    private final int[] testedChannels;
    private final Tally tally = new Tally();
    private final IdentityHashMap<ValueBlock, int[]> verdicts = new IdentityHashMap<>();
    private final IdentityHashMap<ValueBlock, int[]> summands = new IdentityHashMap<>();

    TrinoPages(Query query) {
        this.query = query;
        this.testedChannels = query.where().stream()
                .mapToInt(condition -> query.touched().indexOf(condition.field()))
                .toArray();
    }

    Checksum checksum() {
        return tally.checksum();
    }

    void add(SourcePage page) {
        tally.start(page.getPositionCount());
        List<Condition> where = query.where();
        for (int i = 0; i < where.size(); i++) {
            keep(load(page, testedChannels[i]), where.get(i));
            if (tally.isEmpty()) {
                return;
            }
        }
        if (query.product()) {
            tally.addProducts(longs(load(page, 0)), longs(load(page, 1)));
            return;
        }
        for (int i = 0; i < query.select().size(); i++) {
            add(load(page, i), query.select().get(i).type().layout());
        }
    }

    /** A block that starts at the beginning of its arrays. Only one of a single row may be a view into a dictionary. */
    private static Block load(SourcePage page, int channel) {
        Block block = page.getBlock(channel);
        return block.getPositionCount() == 1 ? block.getSingleValueBlock(0) : block;
    }

    private void keep(Block block, Condition condition) {
        if (block instanceof DictionaryBlock ids) {
            tally.keepIds(
                    verdicts.computeIfAbsent(ids.getDictionary(), entries -> test(entries, condition)),
                    ids.getRawIds());
        } else if (condition instanceof Between range && block instanceof IntArrayBlock ints) {
            tally.keepBetween(ints.getRawValues(), range.min(), range.max());
        } else if (condition instanceof Between range) {
            tally.keepBetween(longs(block), range.min(), range.max());
        } else {
            VariableWidthBlock strings = (VariableWidthBlock) block;
            Slice data = strings.getRawSlice();
            byte[] text = ((Equal) condition).text().getBytes(UTF_8);
            tally.keepEqual(data.byteArray(), data.byteArrayOffset(), strings.getRawOffsets(), text);
        }
    }

    /** Trino keeps dictionaries only for dates and strings. */
    private static int[] test(ValueBlock entries, Condition condition) {
        int[] passes = new int[entries.getPositionCount()];
        switch (condition) {
            case Between range ->
                Arrays.setAll(
                        passes, i -> Tally.inRange(((IntArrayBlock) entries).getInt(i), range.min(), range.max()));
            case Equal equal -> {
                Slice text = Slices.utf8Slice(equal.text());
                Arrays.setAll(
                        passes, i -> ((VariableWidthBlock) entries).getSlice(i).equals(text) ? 1 : 0);
            }
        }
        return passes;
    }

    private void add(Block block, Layout layout) {
        switch (block) {
            case DictionaryBlock ids ->
                tally.addEntries(summands.computeIfAbsent(ids.getDictionary(), TrinoPages::summands), ids.getRawIds());
            case IntArrayBlock ints -> tally.add(ints.getRawValues());
            case LongArrayBlock bits when layout == Layout.DOUBLES -> tally.addBits(longs(bits));
            case LongArrayBlock longs -> tally.add(longs(longs));
            case VariableWidthBlock strings -> tally.addLengths(strings.getRawOffsets());
            default -> throw new IllegalStateException("No table has a run of one value as long as " + block);
        }
    }

    private static int[] summands(ValueBlock entries) {
        if (entries instanceof IntArrayBlock dates) {
            return dates.getRawValues();
        }
        int[] lengths = new int[entries.getPositionCount()];
        Arrays.setAll(lengths, ((VariableWidthBlock) entries)::getSliceLength);
        return lengths;
    }

    /** Trino leaves stale values in null slots, and clearing those is cheaper than testing every slot. */
    private static long[] longs(Block block) {
        LongArrayBlock longs = (LongArrayBlock) block;
        long[] values = longs.getRawValues();
        long[] validity = longs.getRawValueIsValid();
        if (validity == null) {
            return values;
        }
        int size = longs.getPositionCount();
        for (int first = 0; first < size; first += Long.SIZE) {
            long nulls = ~validity[first / Long.SIZE] & (-1L >>> Math.max(0, first + Long.SIZE - size));
            for (; nulls != 0; nulls &= nulls - 1) {
                values[first + Long.numberOfTrailingZeros(nulls)] = 0;
            }
        }
        return values;
    }
}

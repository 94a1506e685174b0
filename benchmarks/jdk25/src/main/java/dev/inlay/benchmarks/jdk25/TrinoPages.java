package dev.inlay.benchmarks.jdk25;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.engines.Condition;
import dev.inlay.benchmarks.engines.Condition.Between;
import dev.inlay.benchmarks.engines.Condition.Equal;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.Tally;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Layout;
import dev.inlay.schema.PrimitiveType;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.MapBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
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
            keep(unshifted(page.getBlock(testedChannels[i])), where.get(i));
            if (tally.isEmpty()) {
                return;
            }
        }
        if (query.product()) {
            tally.addProducts(longs(unshifted(page.getBlock(0))), longs(unshifted(page.getBlock(1))));
            return;
        }
        for (int i = 0; i < query.select().size(); i++) {
            add(page.getBlock(i), query.select().get(i));
        }
    }

    /** A block that starts at the beginning of its arrays. Only one of a single row may be a view into a dictionary. */
    private static Block unshifted(Block block) {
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

    private void add(Block any, Field field) {
        List<Field> children = field.type().children();
        switch (unshifted(any)) {
            case ArrayBlock lists -> add(lists.getElementsBlock(), children.get(0));
            case MapBlock maps -> {
                add(maps.getKeyBlock(), children.get(0));
                add(maps.getValueBlock(), children.get(1));
            }
            case RowBlock struct -> {
                for (int i = 0; i < children.size(); i++) {
                    add(struct.getFieldBlock(i), children.get(i));
                }
            }
            case RunLengthEncodedBlock run -> {
                for (int i = run.isNull(0) ? 0 : run.getPositionCount(); i > 0; i--) {
                    add(run.getValue(), field);
                }
            }
            case DictionaryBlock ids
            when keepsDictionary(field) ->
                tally.slots(ids.getPositionCount(), null)
                        .addEntries(
                                summands.computeIfAbsent(ids.getDictionary(), TrinoPages::summands), ids.getRawIds());
            // Any other dictionary spreads the fields of a struct around its nulls, and so uses each entry once.
            case DictionaryBlock spread -> add(spread.getDictionary(), field);
            case ValueBlock values -> addLeaf(values, field.type().layout());
        }
    }

    private static boolean keepsDictionary(Field field) {
        return field.type() instanceof PrimitiveType type && (type.kind() == Kind.STRING || type.kind() == Kind.DATE);
    }

    /** Trino leaves stale values in null slots, and clearing those is cheaper than testing every slot. */
    private void addLeaf(ValueBlock block, Layout layout) {
        int size = block.getPositionCount();
        long[] validity = switch (block) {
            case LongArrayBlock longs -> longs.getRawValueIsValid();
            case IntArrayBlock ints -> ints.getRawValueIsValid();
            case ByteArrayBlock bytes -> bytes.getRawValueIsValid();
            case Int128ArrayBlock pairs -> pairs.getRawValueIsValid();
            default -> null;
        };
        Tally slots = tally.slots(size, validity);
        for (int first = 0; validity != null && slots.takesAll() && first < size; first += Long.SIZE) {
            clear(block, first, ~validity[first / Long.SIZE] & (-1L >>> Math.max(0, first + Long.SIZE - size)));
        }
        switch (block) {
            case LongArrayBlock bits when layout == Layout.DOUBLES -> slots.addBits(bits.getRawValues());
            case LongArrayBlock longs -> slots.add(longs.getRawValues());
            case IntArrayBlock bits when layout == Layout.FLOATS -> slots.addBits(bits.getRawValues());
            case IntArrayBlock ints -> slots.add(ints.getRawValues());
            case ByteArrayBlock booleans -> slots.add(booleans.getRawValues());
            case Int128ArrayBlock decimals -> slots.addLowWords(decimals.getRawValues());
            default -> slots.addLengths(((VariableWidthBlock) block).getRawOffsets());
        }
    }

    private static void clear(ValueBlock block, int first, long nulls) {
        for (; nulls != 0; nulls &= nulls - 1) {
            int slot = first + Long.numberOfTrailingZeros(nulls);
            if (block instanceof LongArrayBlock longs) {
                longs.getRawValues()[slot] = 0;
            } else if (block instanceof IntArrayBlock ints) {
                ints.getRawValues()[slot] = 0;
            } else if (block instanceof ByteArrayBlock bytes) {
                bytes.getRawValues()[slot] = 0;
            } else {
                ((Int128ArrayBlock) block).getRawValues()[2 * slot + 1] = 0;
            }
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

    private static long[] longs(Block block) {
        return ((LongArrayBlock) block).getRawValues();
    }
}

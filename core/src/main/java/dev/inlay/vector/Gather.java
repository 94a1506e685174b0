package dev.inlay.vector;

import dev.inlay.InvalidValueException;
import dev.inlay.concurrent.Workers;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Copies rows of several batches of one schema, in any order, into a new one. Its arrays have no spare room. Its binaries
 * lie one after another or, if all sources share a dictionary, are ids in that same dictionary. {@link Batch#slice},
 * {@link Batch#take} and {@link Batch#concat} are the simple forms, whose results share nothing.
 */
public final class Gather {
    private static final int VALUES_WORTH_THREADS = 1 << 15;
    private static final int LONG_RANGE = 16;

    private final int count;

    /** Whether the result must not share a dictionary with its sources. */
    private final boolean detached;

    /** For each row, its batch and its position there. For long ranges they are listed only if a column needs them. */
    private int[] sources;

    private int[] rows;

    /** Where each batch's range begins in the result, and then the end. It is empty unless ranges are copied whole. */
    private int[] ranges = {};

    /** The first row of each range in its batch. */
    private int[] firstRows = {};

    /** Where each row of the ranges goes in the result, if they do not stay in their order. */
    private int @Nullable [] places;

    private Gather(int[] sources, int[] rows, int count, boolean detached) {
        this.sources = sources;
        this.rows = rows;
        this.count = count;
        this.detached = detached;
    }

    /** Row {@code i} of the result is row {@code rows[i]} of batch {@code sources[i]}, which must have such a row. */
    public static Gather of(int[] sources, int[] rows, int count) {
        return new Gather(sources, rows, count, false);
    }

    /** Takes from batch {@code i} the rows from {@code froms[i]} up to {@code tos[i]}. */
    public static Gather ofRanges(int[] froms, int[] tos) {
        return ofRanges(froms, tos, false);
    }

    /**
     * Takes the same rows, and makes the {@code k}-th of them row {@code places[k]} of the result, which must name each row
     * once. This reads each batch in order, and so beats {@link #of} unless the batches are in cache.
     */
    public static Gather ofRanges(int[] froms, int[] tos, int[] places) {
        return ofRanges(froms, tos, places, false);
    }

    private static Gather ofRanges(int[] froms, int[] tos, boolean detached) {
        return ofRanges(froms, tos, null, detached);
    }

    private static Gather ofRanges(int[] froms, int[] tos, int @Nullable [] places, boolean detached) {
        int[] starts = new int[froms.length + 1];
        for (int i = 0; i < froms.length; i++) {
            starts[i + 1] = Math.addExact(starts[i], tos[i] - froms[i]);
        }
        Gather gather = new Gather(new int[0], new int[0], starts[froms.length], detached);
        gather.ranges = starts;
        gather.firstRows = froms;
        gather.places = places;
        if (gather.count < LONG_RANGE * froms.length) {
            gather.listRows();
            gather.ranges = new int[0];
        }
        return gather;
    }

    private synchronized void listRows() {
        if (rows.length < count) {
            sources = new int[count];
            rows = new int[count];
            for (int source = 0; source < firstRows.length; source++) {
                for (int i = ranges[source], shift = firstRows[source] - i; i < ranges[source + 1]; i++) {
                    sources[place(i)] = source;
                    rows[place(i)] = i + shift;
                }
            }
        }
    }

    private int place(int index) {
        return places == null ? index : places[index];
    }

    static ColumnVector slice(ColumnVector vector, int from, int to) {
        Objects.checkFromToIndex(from, to, vector.size());
        return ofRanges(new int[] {from}, new int[] {to}, true).from(List.of(vector), null);
    }

    static ColumnVector take(ColumnVector vector, int[] rows) {
        for (int row : rows) {
            Objects.checkIndex(row, vector.size());
        }
        return new Gather(new int[rows.length], rows, rows.length, true).from(List.of(vector), null);
    }

    static ColumnVector concat(List<ColumnVector> vectors) {
        int[] sizes = vectors.stream().mapToInt(ColumnVector::size).toArray();
        return ofRanges(new int[sizes.length], sizes, true).from(vectors, null);
    }

    /** The chosen rows of these batches. The workers share the columns out among them. */
    public Batch from(List<Batch> batches, Workers workers) throws IOException {
        return from(batches.get(0).schema(), workers, column -> {
            List<ColumnVector> vectors = new ArrayList<>(batches.size());
            for (Batch batch : batches) {
                vectors.add(batch.column(column));
            }
            return vectors;
        });
    }

    /** Gathers each column from the vectors that {@code sourcesOf} gives for its position. */
    public Batch from(Schema schema, Workers workers, IntFunction<List<ColumnVector>> sourcesOf) throws IOException {
        ColumnVector[] columns = new ColumnVector[schema.fields().size()];
        Workers used = (long) count * columns.length < VALUES_WORTH_THREADS ? new Workers(1, null) : workers;
        used.forEach(columns.length, column -> columns[column] = from(sourcesOf.apply(column), null));
        return Batch.of(schema, count, List.of(columns));
    }

    /** A slot that is null, or lies under a struct that is null in {@code enclosing}, may hold any range. */
    private ColumnVector from(List<ColumnVector> vectors, long @Nullable [] enclosing) {
        long[] validity = validity(vectors);
        long[] present = Bitmaps.and(validity, enclosing, count);
        int size = vectors.size();
        return switch (vectors.get(0).layout()) {
            case BOOLEANS -> BooleanVector.of(booleans(parts(vectors, new boolean[size][])), count, validity);
            case INTS -> IntVector.of(ints(parts(vectors, new int[size][])), count, validity);
            case LONGS -> LongVector.of(longs(parts(vectors, new long[size][])), count, validity);
            case FLOATS -> FloatVector.of(floats(parts(vectors, new float[size][])), count, validity);
            case DOUBLES -> DoubleVector.of(doubles(parts(vectors, new double[size][])), count, validity);
            case BINARIES -> binaries(parts(vectors, new BinaryVector[size]), validity, present);
            case LISTS -> lists(parts(vectors, new ListVector[size]), validity, present);
            case MAPS -> MapVector.of(lists(parts(vectors, new ListVector[size]), validity, present));
            case STRUCTS -> structs(vectors, validity, present);
        };
    }

    /** Fills {@code parts} with what the loop for their layout reads of each vector. */
    private static <T> T[] parts(List<ColumnVector> vectors, T[] parts) {
        Object[] untyped = parts;
        for (int i = 0; i < parts.length; i++) {
            ColumnVector vector = vectors.get(i);
            untyped[i] = switch (vector.layout()) {
                case BOOLEANS -> ((BooleanVector) vector).array();
                case INTS -> ((IntVector) vector).array();
                case LONGS -> ((LongVector) vector).array();
                case FLOATS -> ((FloatVector) vector).array();
                case DOUBLES -> ((DoubleVector) vector).array();
                case MAPS -> ((MapVector) vector).entries();
                default -> vector;
            };
        }
        return parts;
    }

    private long @Nullable [] validity(List<ColumnVector> vectors) {
        long[][] bitmaps = new long[vectors.size()][];
        boolean any = false;
        for (int i = 0; i < bitmaps.length; i++) {
            bitmaps[i] = vectors.get(i).validity();
            any |= bitmaps[i] != null;
        }
        if (!any) {
            return null;
        }
        long[] validity = new long[Bitmaps.words(count)];
        boolean whole = ranges.length > 0 && places == null;
        if (!whole) {
            listRows();
        }
        for (int source = 0; whole && source < ranges.length - 1; source++) {
            int start = ranges[source];
            if (bitmaps[source] == null) {
                Bitmaps.fill(validity, start, ranges[source + 1], true);
            } else {
                Bitmaps.copy(bitmaps[source], firstRows[source], validity, start, ranges[source + 1] - start);
            }
        }
        for (int start = 0; !whole && start < count; start += 64) {
            long word = 0;
            for (int i = start, end = Math.min(count, start + 64); i < end; i++) {
                long[] bitmap = bitmaps[sources[i]];
                word |= (bitmap == null ? 1 : bitmap[rows[i] >>> 6] >>> rows[i] & 1) << i;
            }
            validity[start >>> 6] = word;
        }
        return validity;
    }

    /** Copies all values if they lie in whole ranges, and else none. Returns how many it copied. */
    private int copyRanges(Object[] arrays, Object values) {
        for (int source = 0; source < ranges.length - 1; source++) {
            int start = ranges[source];
            if (places == null) {
                System.arraycopy(arrays[source], firstRows[source], values, start, ranges[source + 1] - start);
            } else {
                scatter(arrays[source], firstRows[source] - start, places, start, ranges[source + 1], values);
            }
        }
        return ranges.length == 0 ? 0 : count;
    }

    private static void scatter(Object array, int shift, int[] places, int from, int to, Object values) {
        if (array instanceof int[] source && values instanceof int[] target) {
            for (int i = from; i < to; i++) {
                target[places[i]] = source[i + shift];
            }
        } else if (array instanceof long[] source && values instanceof long[] target) {
            for (int i = from; i < to; i++) {
                target[places[i]] = source[i + shift];
            }
        } else if (array instanceof double[] source && values instanceof double[] target) {
            for (int i = from; i < to; i++) {
                target[places[i]] = source[i + shift];
            }
        } else if (array instanceof float[] source && values instanceof float[] target) {
            for (int i = from; i < to; i++) {
                target[places[i]] = source[i + shift];
            }
        } else {
            for (int i = from; i < to; i++) {
                ((boolean[]) values)[places[i]] = ((boolean[]) array)[i + shift];
            }
        }
    }

    private boolean[] booleans(boolean[][] arrays) {
        boolean[] values = new boolean[count];
        for (int i = copyRanges(arrays, values); i < values.length; i++) {
            values[i] = arrays[sources[i]][rows[i]];
        }
        return values;
    }

    private int[] ints(int[][] arrays) {
        int[] values = new int[count];
        for (int i = copyRanges(arrays, values); i < values.length; i++) {
            values[i] = arrays[sources[i]][rows[i]];
        }
        return values;
    }

    private long[] longs(long[][] arrays) {
        long[] values = new long[count];
        for (int i = copyRanges(arrays, values); i < values.length; i++) {
            values[i] = arrays[sources[i]][rows[i]];
        }
        return values;
    }

    private float[] floats(float[][] arrays) {
        float[] values = new float[count];
        for (int i = copyRanges(arrays, values); i < values.length; i++) {
            values[i] = arrays[sources[i]][rows[i]];
        }
        return values;
    }

    private double[] doubles(double[][] arrays) {
        double[] values = new double[count];
        for (int i = copyRanges(arrays, values); i < values.length; i++) {
            values[i] = arrays[sources[i]][rows[i]];
        }
        return values;
    }

    private BinaryVector binaries(BinaryVector[] vectors, long @Nullable [] validity, long @Nullable [] present) {
        BinaryVector dictionary = sharedDictionary(vectors);
        if (dictionary != null && !detached) {
            return ids(vectors, dictionary, validity);
        } else if (ranges.length > 0 && !detached) {
            return binariesOfRanges(vectors, validity, present);
        }
        listRows();
        int[] starts = new int[count];
        int[] lengths = new int[count];
        long total = 0;
        for (int i = 0; i < count; i++) {
            if (present == null || Bitmaps.get(present, i)) {
                BinaryVector vector = vectors[sources[i]];
                starts[i] = vector.start(rows[i]);
                lengths[i] = vector.length(rows[i]);
                total += lengths[i];
            }
        }
        // Values that share bytes go on sharing them where that takes less room.
        if (detached && total > vectors[0].array().length) {
            if (dictionary != null) {
                return ids(vectors, dictionary.copy(), validity);
            } else if (vectors.length == 1) {
                return BinaryVector.of(vectors[0].array().clone(), starts, lengths, count, validity);
            }
        }
        byte[] data = newBytes(total);
        for (int i = 0, end = 0; i < count; end += lengths[i++]) {
            System.arraycopy(vectors[sources[i]].array(), starts[i], data, end, lengths[i]);
            starts[i] = end;
        }
        return BinaryVector.of(data, starts, lengths, count, validity);
    }

    /** Goes through the sources in their order, and copies values that are neighbours on both sides together. */
    private BinaryVector binariesOfRanges(
            BinaryVector[] vectors, long @Nullable [] validity, long @Nullable [] present) {
        int[] lengths = new int[count];
        for (int source = 0; source < vectors.length; source++) {
            for (int i = ranges[source], shift = firstRows[source] - i; i < ranges[source + 1]; i++) {
                if (present == null || Bitmaps.get(present, place(i))) {
                    lengths[place(i)] = vectors[source].length(i + shift);
                }
            }
        }
        int[] starts = new int[count];
        long total = 0;
        for (int i = 0; i < count; total += lengths[i++]) {
            starts[i] = (int) total;
        }
        byte[] data = newBytes(total);
        for (int source = 0; source < vectors.length; source++) {
            BinaryVector vector = vectors[source];
            int from = 0;
            int to = 0;
            int run = 0;
            for (int i = ranges[source], shift = firstRows[source] - i; i < ranges[source + 1]; i++) {
                int length = lengths[place(i)];
                if (length > 0 && (vector.start(i + shift) != from + run || starts[place(i)] != to + run)) {
                    System.arraycopy(vector.array(), from, data, to, run);
                    from = vector.start(i + shift);
                    to = starts[place(i)];
                    run = 0;
                }
                run += length;
            }
            System.arraycopy(vector.array(), from, data, to, run);
        }
        return BinaryVector.of(data, starts, lengths, count, validity);
    }

    private static byte[] newBytes(long length) {
        if (length > VectorBuilder.MAX_ARRAY_LENGTH) {
            throw new InvalidValueException("One batch cannot hold more than 2 GB of a column; take fewer rows");
        }
        return new byte[(int) length];
    }

    private BinaryVector ids(BinaryVector[] vectors, BinaryVector dictionary, long @Nullable [] validity) {
        int[][] ids = new int[vectors.length][];
        Arrays.setAll(ids, i -> vectors[i].ids());
        return BinaryVector.ofIds(dictionary, ints(ids), count, validity);
    }

    /** The longest of the vectors' dictionaries, if they are all views of the same arrays. */
    private static @Nullable BinaryVector sharedDictionary(BinaryVector[] vectors) {
        BinaryVector longest = vectors[0].dictionary();
        for (BinaryVector vector : vectors) {
            BinaryVector own = vector.dictionary();
            if (own == null
                    || longest == null
                    || own.starts() != longest.starts()
                    || own.lengths() != longest.lengths()
                    || own.array() != longest.array()) {
                return null;
            }
            longest = own.size() > longest.size() ? own : longest;
        }
        return longest;
    }

    private ListVector lists(ListVector[] vectors, long @Nullable [] validity, long @Nullable [] present) {
        int[] offsets = new int[count + 1];
        for (int source = 0; source < ranges.length - 1; source++) {
            for (int i = ranges[source], shift = firstRows[source] - i; i < ranges[source + 1]; i++) {
                offsets[place(i) + 1] = vectors[source].length(i + shift);
            }
        }
        for (int i = 0; ranges.length == 0 && i < count; i++) {
            offsets[i + 1] = vectors[sources[i]].length(rows[i]);
        }
        for (int i = 0; i < count; i++) {
            offsets[i + 1] = Math.addExact(offsets[i], present == null || Bitmaps.get(present, i) ? offsets[i + 1] : 0);
        }
        List<ColumnVector> elements =
                Arrays.stream(vectors).map(ListVector::elements).toList();
        Gather inRanges = ranges.length == 0 ? null : ofElementRanges(vectors, offsets);
        Gather ofElements = inRanges == null ? ofListedElements(vectors, offsets) : inRanges;
        return ListVector.of(offsets, ofElements.from(elements, null), count, validity);
    }

    /** The elements of a range of lists are one range too. Returns null if a null list among them has elements. */
    private @Nullable Gather ofElementRanges(ListVector[] vectors, int[] offsets) {
        int[] froms = new int[vectors.length];
        int[] tos = new int[froms.length];
        int[] ofElements = places == null ? null : new int[offsets[count]];
        for (int source = 0, next = 0; source < froms.length; source++) {
            int[] own = vectors[source].offsets();
            int taken = 0;
            for (int i = ranges[source], shift = firstRows[source] - i; i < ranges[source + 1]; i++) {
                int start = offsets[place(i)];
                int end = offsets[place(i) + 1];
                froms[source] = taken == 0 && end > start ? own[i + shift] : froms[source];
                if (own[i + shift] != froms[source] + taken && end > start) {
                    return null;
                }
                taken += end - start;
                for (int element = start; ofElements != null && element < end; element++) {
                    ofElements[next++] = element;
                }
            }
            tos[source] = froms[source] + taken;
        }
        return ofRanges(froms, tos, ofElements, detached);
    }

    private Gather ofListedElements(ListVector[] vectors, int[] offsets) {
        listRows();
        Gather elements = new Gather(new int[offsets[count]], new int[offsets[count]], offsets[count], detached);
        for (int i = 0; i < count; i++) {
            int shift = vectors[sources[i]].start(rows[i]) - offsets[i];
            for (int element = offsets[i]; element < offsets[i + 1]; element++) {
                elements.sources[element] = sources[i];
                elements.rows[element] = element + shift;
            }
        }
        return elements;
    }

    private StructVector structs(List<ColumnVector> vectors, long @Nullable [] validity, long @Nullable [] present) {
        List<ColumnVector> fields = new ArrayList<>();
        while (fields.size() < ((StructVector) vectors.get(0)).fields().size()) {
            int field = fields.size();
            fields.add(from(
                    vectors.stream().map(v -> ((StructVector) v).field(field)).toList(), present));
        }
        return StructVector.of(fields, count, validity);
    }
}

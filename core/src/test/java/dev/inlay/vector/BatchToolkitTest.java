package dev.inlay.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.SchemaException;
import dev.inlay.concurrent.Workers;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchToolkitTest {
    private static final List<Type> LEAVES =
            List.of(Type.bool(), Type.int32(), Type.int64(), Type.float32(), Type.float64(), Type.string());
    private static final Schema TEXT = Schema.of(Field.optional("s", Type.string()));

    @Test
    void slicesTakesAndConcatenationsHoldTheirRowsInMemoryOfTheirOwn() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            Schema schema = Schema.of(Field.optional("a", type(random, 3)), Field.optional("b", type(random, 1)));
            Batch batch = batch(random, schema);
            Batch other = batch(random, schema);
            List<Object> rows = rows(batch);
            List<Object> joined = new ArrayList<>(rows);
            joined.addAll(rows(other));
            joined.addAll(rows);
            int from = random.nextInt(rows.size() + 1);
            int to = random.nextInt(from, rows.size() + 1);
            int[] picks = rows.isEmpty()
                    ? new int[0]
                    : random.ints(random.nextInt(100), 0, rows.size()).toArray();

            Batch slice = batch.slice(from, to);
            Batch taken = batch.take(picks);
            Batch copy = batch.copy();
            Batch all = Batch.concat(List.of(batch, other, batch));
            assertThat(batch.copyByteCount()).isBetween(0L, batch.byteCount());
            batch.columns().forEach(BatchToolkitTest::wipe);

            assertThat(rows(slice)).as("seed " + seed).isEqualTo(rows.subList(from, to));
            assertThat(rows(taken))
                    .as("seed " + seed)
                    .isEqualTo(Arrays.stream(picks).mapToObj(rows::get).toList());
            assertThat(rows(copy)).as("seed " + seed).isEqualTo(rows);
            assertThat(rows(all)).as("seed " + seed).isEqualTo(joined);
        }
    }

    @Test
    void theByteCountIsABuildersPlusTheBitmapsAndObjects() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            Schema schema = Schema.of(Field.optional("a", type(random, 2)));
            BatchBuilder builder = new BatchBuilder(schema);
            Batch source = batch(random, schema);
            builder.appendRows(source, 0, source.rowCount());
            Batch batch = builder.build();
            long objects = batch.byteCount(0, 0);
            int half = batch.rowCount() / 2;

            assertThat(batch.byteCount() - objects).isBetween(builder.byteCount(), builder.byteCount() * 3 / 2);
            assertThat(batch.slice(half, batch.rowCount()).byteCount())
                    .isEqualTo(batch.byteCount(half, batch.rowCount()));
        }
    }

    @Test
    void aDictionaryIsKeptOnlyWhereItSavesRoom() {
        BinaryVector dictionary = BinaryVector.ofStrings("x".repeat(10_000), "y");
        int[] ids = IntStream.range(0, 1000).map(i -> i % 2).toArray();
        Batch batch = Batch.of(TEXT, BinaryVector.ofIds(dictionary, ids, ids.length, null));

        assertThat(batch.byteCount()).isBetween(5_000_000L, 5_010_000L);
        assertThat(batch.copyByteCount()).isBetween(10_000L, 20_000L);
        assertThat(batch.rowsIn(50_100)).isEqualTo(10);
        assertThat(batch.slice(0, 10).binaries(0).array()).hasSize(10_001);
        assertThat(batch.take(1, 3).binaries(0).array()).hasSize(2);
    }

    @Test
    void aGatherMixesBatchesAndKeepsTheirCommonDictionary() throws IOException {
        BinaryVector dictionary = BinaryVector.ofStrings("a", "b", "c");
        List<Batch> batches = List.of(
                Batch.of(TEXT, BinaryVector.ofIds(dictionary, new int[] {0, 1}, 2, null)),
                Batch.of(TEXT, BinaryVector.ofIds(dictionary, new int[] {2, 0}, 2, null)));
        Workers one = new Workers(1, null);

        Batch mixed = Gather.of(new int[] {1, 0, 1}, new int[] {0, 1, 1}, 3).from(batches, one);
        Batch ranges = Gather.ofRanges(new int[] {1, 0}, new int[] {2, 1}).from(batches, one);

        assertThat(mixed.binaries(0).dictionary()).isSameAs(dictionary);
        assertThat(mixed.binaries(0).ids()).containsExactly(2, 1, 0);
        assertThat(ranges.binaries(0).ids()).containsExactly(1, 2);
    }

    @Test
    void refusesRowsThatAreNotThereAndBatchesThatDiffer() {
        Schema ints = Schema.of(Field.required("i", Type.int32()));
        Batch batch = Batch.of(ints, IntVector.of(new int[10], 3, null));

        assertThatThrownBy(() -> batch.take(3)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> batch.take(-1)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> batch.slice(2, 1)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> batch.slice(0, 4)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> batch.byteCount(0, 4)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> Batch.concat(List.of(batch, Batch.of(TEXT, BinaryVector.ofStrings("a")))))
                .isInstanceOf(SchemaException.class);
    }

    private static List<Object> rows(Batch batch) {
        return IntStream.range(0, batch.rowCount())
                .<Object>mapToObj(row -> Values.row(batch, row))
                .toList();
    }

    private static Type type(Random random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(6)) {
            case 1 -> Type.list(type(random, depth - 1));
            case 2 -> Type.map(Type.int64(), type(random, depth - 1));
            case 3 -> Type.struct(Field.optional("x", type(random, depth - 1)), Field.optional("y", Type.string()));
            default -> LEAVES.get(random.nextInt(LEAVES.size()));
        };
    }

    private static Batch batch(Random random, Schema schema) {
        int size = random.nextInt(10) == 0 ? 0 : random.nextInt(150);
        return Batch.of(schema, size, vectors(random, schema.fields(), new boolean[size]));
    }

    private static List<ColumnVector> vectors(Random random, List<Field> fields, boolean[] hidden) {
        return fields.stream().map(f -> vector(random, f.type(), hidden)).toList();
    }

    /** The arrays have spare room, and slots that are null or {@code hidden} by a null struct hold rubbish. */
    private static ColumnVector vector(Random random, Type type, boolean[] hidden) {
        int size = hidden.length;
        int room = size + random.nextInt(3);
        boolean[] nulls = new boolean[size];
        boolean[] absent = hidden.clone();
        boolean hasNulls = random.nextBoolean();
        for (int i = 0; hasNulls && i < size; i++) {
            nulls[i] = random.nextInt(4) == 0;
            absent[i] |= nulls[i];
        }
        long[] validity = hasNulls ? ColumnVector.validityFromNulls(nulls) : null;
        int[] offsets = new int[size + 1];
        offsets[0] = random.nextInt(2);
        for (int i = 0; i < size; i++) {
            offsets[i + 1] = offsets[i] + random.nextInt(3);
        }
        boolean[] elements = new boolean[offsets[size]];
        boolean[] booleans = new boolean[room];
        float[] floats = new float[room];
        for (int i = 0; i < room; i++) {
            booleans[i] = random.nextBoolean();
            floats[i] = random.nextFloat();
        }
        return switch (type.layout()) {
            case BOOLEANS -> BooleanVector.of(booleans, size, validity);
            case INTS -> IntVector.of(random.ints(room).toArray(), size, validity);
            case LONGS -> LongVector.of(random.longs(room).toArray(), size, validity);
            case FLOATS -> FloatVector.of(floats, size, validity);
            case DOUBLES -> DoubleVector.of(random.doubles(room).toArray(), size, validity);
            case BINARIES -> text(random, absent, validity);
            case STRUCTS -> StructVector.of(vectors(random, type.children(), absent), size, validity);
            case LISTS ->
                ListVector.of(offsets, vector(random, type.children().get(0).type(), elements), size, validity);
            case MAPS ->
                MapVector.of(
                        offsets,
                        LongVector.of(random.longs(elements.length).toArray()),
                        vector(random, type.children().get(1).type(), elements),
                        size,
                        validity);
        };
    }

    private static BinaryVector text(Random random, boolean[] absent, long[] validity) {
        int size = absent.length;
        String[] words = random.ints(1 + random.nextInt(40), 0, 99_999)
                .mapToObj(Integer::toString)
                .toArray(String[]::new);
        BinaryVector dictionary = BinaryVector.ofStrings(words);
        int[] ids = new int[size];
        int[] starts = new int[size];
        int[] lengths = new int[size];
        for (int i = 0; i < size; i++) {
            ids[i] = absent[i] ? 1000 : random.nextInt(words.length);
            starts[i] = absent[i] ? -5 : dictionary.start(ids[i]);
            lengths[i] = absent[i] ? 7777 : dictionary.length(ids[i]);
        }
        return random.nextBoolean()
                ? BinaryVector.ofIds(dictionary, ids, size, validity)
                : BinaryVector.of(dictionary.array(), starts, lengths, size, validity);
    }

    private static void wipe(ColumnVector vector) {
        if (vector.validity() != null) {
            Arrays.fill(vector.validity(), 0);
        }
        switch (vector.layout()) {
            case BOOLEANS -> Arrays.fill(((BooleanVector) vector).array(), false);
            case INTS -> Arrays.fill(((IntVector) vector).array(), 0);
            case LONGS -> Arrays.fill(((LongVector) vector).array(), 0);
            case FLOATS -> Arrays.fill(((FloatVector) vector).array(), 0);
            case DOUBLES -> Arrays.fill(((DoubleVector) vector).array(), 0);
            case BINARIES -> Arrays.fill(((BinaryVector) vector).array(), (byte) 0);
            case STRUCTS -> ((StructVector) vector).fields().forEach(BatchToolkitTest::wipe);
            case MAPS -> wipe(((MapVector) vector).entries());
            case LISTS -> {
                Arrays.fill(((ListVector) vector).offsets(), 0);
                wipe(((ListVector) vector).elements());
            }
        }
    }
}

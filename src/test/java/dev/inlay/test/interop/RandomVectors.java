package dev.inlay.test.interop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.inlay.schema.Layout;
import dev.inlay.schema.MapType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Puts values into vectors in every untidy way that a writer must accept. */
final class RandomVectors {
    /** Stands in a slot that no row reaches. */
    private static final Object JUNK = new Object();

    private final Random random;

    RandomVectors(Random random) {
        this.random = random;
    }

    Batch batch(Schema schema, List<?> rows) {
        return Batch.of(schema, rows.size(), fields(new StructType(schema.fields()), rows));
    }

    ColumnVector vector(Type type, List<?> values) {
        int size = values.size();
        long[] validity = validity(values);
        if (type instanceof StructType) {
            return StructVector.of(fields(type, values), size, validity);
        } else if (!(type instanceof PrimitiveType)) {
            return repeated(type, values, validity);
        } else if (type.layout() == Layout.BINARIES) {
            return random.nextInt(3) == 0 ? dictionary(values, validity) : views(values, validity);
        }
        long[] longs = new long[size + random.nextInt(3)];
        Arrays.setAll(longs, i -> number(i < size ? values.get(i) : JUNK));
        boolean[] booleans = new boolean[longs.length];
        float[] floats = new float[longs.length];
        for (int i = 0; i < longs.length; i++) {
            booleans[i] = longs[i] > 0;
            floats[i] = Float.intBitsToFloat((int) longs[i]);
        }
        return switch (type.layout()) {
            case BOOLEANS -> BooleanVector.of(booleans, size, validity);
            case INTS ->
                IntVector.of(Arrays.stream(longs).mapToInt(n -> (int) n).toArray(), size, validity);
            case FLOATS -> FloatVector.of(floats, size, validity);
            case DOUBLES ->
                DoubleVector.of(
                        Arrays.stream(longs)
                                .mapToDouble(Double::longBitsToDouble)
                                .toArray(),
                        size,
                        validity);
            default -> LongVector.of(longs, size, validity);
        };
    }

    private long number(Object value) {
        if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        return value instanceof Long number ? number : random.nextLong();
    }

    private long[] validity(List<?> values) {
        long[] validity =
                random.longs(Bitmaps.words(values.size()) + random.nextInt(2)).toArray();
        boolean hasNulls = false;
        for (int i = 0; i < values.size(); i++) {
            hasNulls |= values.get(i) == null;
            if (values.get(i) != JUNK) {
                Bitmaps.fill(validity, i, i + 1, values.get(i) != null);
            }
        }
        return hasNulls || random.nextBoolean() ? validity : null;
    }

    private List<ColumnVector> fields(Type struct, List<?> values) {
        return IntStream.range(0, struct.children().size())
                .mapToObj(i -> vector(
                        struct.children().get(i).type(),
                        values.stream()
                                .map(value -> value instanceof List<?> fields ? fields.get(i) : JUNK)
                                .toList()))
                .toList();
    }

    private ColumnVector repeated(Type type, List<?> values, long[] validity) {
        boolean tidy = random.nextBoolean();
        List<Object> entries = new ArrayList<>(Collections.nCopies(tidy ? 0 : random.nextInt(70), JUNK));
        int[] offsets = new int[values.size() + 1];
        offsets[0] = entries.size();
        for (int i = 0; i < values.size(); i++) {
            entries.addAll(
                    values.get(i) instanceof List<?> list
                            ? list
                            : Collections.nCopies(tidy ? 0 : random.nextInt(3), JUNK));
            offsets[i + 1] = entries.size();
        }
        entries.addAll(Collections.nCopies(tidy ? 0 : random.nextInt(3), JUNK));
        ColumnVector vector = vector(Table.entry(type), entries);
        return type instanceof MapType && vector instanceof StructVector pairs
                ? MapVector.of(offsets, pairs.field(0), pairs.field(1), values.size(), validity)
                : ListVector.of(offsets, vector, values.size(), validity);
    }

    private BinaryVector dictionary(List<?> values, long[] validity) {
        List<Object> entries = new ArrayList<>();
        if (random.nextBoolean()) {
            entries.add("ÿ no row uses this");
        }
        Map<Object, Integer> known = new HashMap<>();
        int[] ids = new int[values.size()];
        for (int i = 0; i < ids.length; i++) {
            Object value = values.get(i);
            // Now and then a value gets a second entry.
            if (value != null && value != JUNK && (!known.containsKey(value) || random.nextInt(50) == 0)) {
                known.put(value, entries.size());
                entries.add(value);
            }
            ids[i] = known.getOrDefault(value, random.nextInt());
        }
        return BinaryVector.ofIds(views(entries, null), ids, ids.length, validity);
    }

    private BinaryVector views(List<?> values, long[] validity) {
        boolean tidy = random.nextBoolean();
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        int[] starts = new int[values.size()];
        int[] lengths = new int[values.size()];
        for (int n = 0; n < starts.length; n++) {
            int i = tidy ? n : starts.length - 1 - n;
            Object value = values.get(i);
            if (value != null && value != JUNK) {
                byte[] bytes =
                        value instanceof BigInteger wide ? wide.toByteArray() : ((String) value).getBytes(ISO_8859_1);
                starts[i] = data.size();
                lengths[i] = bytes.length;
                data.writeBytes(bytes);
            } else if (!tidy) {
                starts[i] = random.nextInt();
                lengths[i] = random.nextInt();
                data.write(0xFF);
            }
        }
        return BinaryVector.of(data.toByteArray(), starts, lengths, starts.length, validity);
    }
}

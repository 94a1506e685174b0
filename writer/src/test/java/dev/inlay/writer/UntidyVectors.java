package dev.inlay.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.schema.Field;
import dev.inlay.schema.ListType;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.MapType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.TimeUnit;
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
import java.util.List;
import java.util.Random;

/** Random batches that use every liberty a caller has: junk under nulls, offsets off zero, gaps, dictionaries. */
final class UntidyVectors {
    private static final List<PrimitiveType> PRIMITIVES = List.of(
            Type.bool(),
            Type.int32(),
            Type.int64(),
            Type.integer(8, true),
            Type.integer(32, false),
            Type.integer(64, false),
            Type.float16(),
            Type.float32(),
            Type.float64(),
            Type.decimal(9, 2),
            Type.decimal(18, 0),
            Type.decimal(38, 10),
            new PrimitiveType(PhysicalType.FIXED_LEN_BYTE_ARRAY, 5, new LogicalType.Decimal(11, 1)),
            new PrimitiveType(PhysicalType.FIXED_LEN_BYTE_ARRAY, 16, new LogicalType.Decimal(18, 1)),
            PrimitiveType.of(PhysicalType.BYTE_ARRAY, new LogicalType.Decimal(15, 3)),
            PrimitiveType.of(PhysicalType.BYTE_ARRAY, new LogicalType.Decimal(50, 3)),
            Type.string(),
            Type.binary(),
            Type.fixed(3),
            Type.uuid(),
            Type.interval(),
            Type.time(TimeUnit.MILLIS),
            Type.timestamp(TimeUnit.NANOS));

    private final Random random;

    UntidyVectors(long seed) {
        this.random = new Random(seed);
    }

    Schema schema() {
        return Schema.of(fields(3));
    }

    private List<Field> fields(int depth) {
        List<Field> fields = new ArrayList<>();
        for (int i = random.nextInt(3); i >= 0; i--) {
            fields.add(field("f" + i, depth));
        }
        return fields;
    }

    private Field field(String name, int depth) {
        Type type = switch (depth == 0 ? 3 : random.nextInt(6)) {
            case 0 -> new StructType(fields(depth - 1));
            case 1 -> new ListType(field("element", depth - 1));
            case 2 -> new MapType(Field.required("key", Type.int64()), field("value", depth - 1));
            default -> PRIMITIVES.get(random.nextInt(PRIMITIVES.size()));
        };
        return new Field(name, type, random.nextBoolean(), null);
    }

    Batch batch(Schema schema, int rows) {
        boolean[] live = new boolean[rows];
        Arrays.fill(live, true);
        return Batch.of(schema, rows, vectors(schema.fields(), live));
    }

    private List<ColumnVector> vectors(List<Field> fields, boolean[] live) {
        return fields.stream().map(field -> vector(field, live)).toList();
    }

    private ColumnVector vector(Field field, boolean[] live) {
        int size = live.length;
        long[] validity = random.nextInt(3) == 0
                ? null
                : random.longs(Bitmaps.words(size)).toArray();
        double nulls = validity != null && field.nullable() ? random.nextInt(5) / 4.0 : 0;
        boolean[] present = new boolean[size];
        for (int i = 0; i < size; i++) {
            present[i] = live[i] && random.nextDouble() >= nulls;
            if (live[i] && validity != null) {
                Bitmaps.fill(validity, i, i + 1, present[i]);
            }
        }
        if (field.type() instanceof PrimitiveType type) {
            return primitive(type, present, validity, field.name().equals("key"));
        } else if (field.type() instanceof StructType struct) {
            return StructVector.of(vectors(struct.fields(), present), size, validity);
        }
        int[] offsets = new int[size + 1];
        offsets[0] = random.nextInt(70);
        for (int i = 0; i < size; i++) {
            offsets[i + 1] = offsets[i] + random.nextInt(4);
        }
        boolean[] reached = new boolean[offsets[size] + random.nextInt(3)];
        for (int i = 0; i < size; i++) {
            Arrays.fill(reached, offsets[i], offsets[i + 1], present[i]);
        }
        List<ColumnVector> children = vectors(field.type().children(), reached);
        return children.size() == 1
                ? ListVector.of(offsets, children.get(0), size, validity)
                : MapVector.of(offsets, children.get(0), children.get(1), size, validity);
    }

    private ColumnVector primitive(PrimitiveType type, boolean[] present, long[] validity, boolean unique) {
        int size = present.length;
        int distinct = 1 << random.nextInt(12);
        long[] longs = new long[size];
        int[] ints = new int[size];
        float[] floats = new float[size];
        double[] doubles = new double[size];
        boolean[] booleans = new boolean[size];
        for (int i = 0; i < size; i++) {
            longs[i] = present[i] ? unique ? i : number(type, random.nextInt(distinct)) : random.nextLong();
            ints[i] = (int) longs[i];
            floats[i] = type.length() == 2 && present[i] ? (byte) ints[i] / 8f : Float.intBitsToFloat(ints[i]);
            doubles[i] = Double.longBitsToDouble(longs[i]);
            booleans[i] = longs[i] < 0;
        }
        return switch (type.layout()) {
            case BOOLEANS -> BooleanVector.of(booleans, size, validity);
            case INTS -> IntVector.of(ints, size, validity);
            case LONGS -> LongVector.of(longs, size, validity);
            case FLOATS -> FloatVector.of(floats, size, validity);
            case DOUBLES -> DoubleVector.of(doubles, size, validity);
            default -> binaries(type, present, validity, distinct);
        };
    }

    private static long number(PrimitiveType type, int pick) {
        long bits = (pick * 0x9E37_79B9_7F4A_7C15L) >> (pick % 3 * 25);
        return switch (type.kind()) {
            case DECIMAL -> bits % BigInteger.TEN.pow(type.precision()).longValue();
            case TIME -> Math.floorMod(bits, 86_400_000);
            default -> type.equals(Type.integer(8, true)) ? (byte) bits : bits;
        };
    }

    private BinaryVector binaries(PrimitiveType type, boolean[] present, long[] validity, int distinct) {
        boolean shared = random.nextBoolean();
        int entries = shared ? Math.min(distinct, 200) : present.length;
        int[] starts = random.ints(entries).toArray();
        int[] lengths = random.ints(entries).toArray();
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        for (int i = entries - 1; i >= 0; i--) {
            if (shared || present[i]) {
                byte[] value = bytes(type, new Random(random.nextInt(distinct) * 7919L));
                data.write(0xFF);
                starts[i] = data.size();
                lengths[i] = value.length;
                data.writeBytes(value);
            }
        }
        if (!shared) {
            return BinaryVector.of(data.toByteArray(), starts, lengths, entries, validity);
        }
        int[] ids = new int[present.length];
        Arrays.setAll(ids, i -> present[i] ? random.nextInt(entries) : random.nextInt());
        return BinaryVector.ofIds(
                BinaryVector.of(data.toByteArray(), starts, lengths, entries, null), ids, ids.length, validity);
    }

    private static byte[] bytes(PrimitiveType type, Random from) {
        if (type.precision() > 0) {
            BigInteger number = new BigInteger(from.nextInt(type.precision() * 3), from);
            byte[] fewest = (from.nextBoolean() ? number : number.negate()).toByteArray();
            byte[] padded = new byte[fewest.length + from.nextInt(12)];
            Arrays.fill(padded, (byte) (fewest[0] >> 7));
            System.arraycopy(fewest, 0, padded, padded.length - fewest.length, fewest.length);
            return number.signum() == 0 ? new byte[0] : padded;
        } else if (type.equals(Type.string())) {
            return ("é€😀".repeat(from.nextInt(12)) + from.nextInt(1000)).getBytes(UTF_8);
        }
        byte[] value = new byte[type.length() > 0 ? type.length() : from.nextInt(30)];
        from.nextBytes(value);
        return value;
    }
}

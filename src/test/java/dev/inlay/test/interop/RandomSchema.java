package dev.inlay.test.interop;

import static dev.inlay.test.interop.Choices.pick;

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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Schemas of any primitives, nested in any way. The first column, {@code row}, is for the row's number. */
final class RandomSchema {
    static final List<PrimitiveType> PRIMITIVES = primitives();

    private final Random random;
    private final List<PrimitiveType> primitives;
    private int fieldCount;

    private RandomSchema(Random random, List<PrimitiveType> primitives) {
        this.random = random;
        this.primitives = primitives;
    }

    static Schema of(Random random, List<PrimitiveType> primitives, int maxDepth) {
        RandomSchema generator = new RandomSchema(random, primitives);
        List<Field> fields = new ArrayList<>(List.of(Field.required("row", Type.int64())));
        for (int i = random.nextInt(1, 6); i > 0; i--) {
            fields.add(generator.field(random.nextBoolean() ? 0 : random.nextInt(maxDepth + 1)));
        }
        return Schema.of(fields);
    }

    private Field field(int depth) {
        int number = ++fieldCount;
        return new Field("f" + number, type(depth), random.nextInt(3) > 0, random.nextInt(3) == 0 ? number : null);
    }

    private Type type(int depth) {
        if (depth == 0) {
            return pick(random, primitives);
        }
        return switch (random.nextInt(5)) {
            case 0, 1 -> new ListType(field(depth - 1));
            case 2 -> new MapType(field(random.nextInt(8) / 7).withNullable(false), field(depth - 1));
            default -> {
                List<Field> fields = new ArrayList<>(List.of(field(depth - 1)));
                for (int i = random.nextInt(3); i > 0; i--) {
                    fields.add(random.nextInt(fields.size() + 1), field(random.nextInt(depth) / 2));
                }
                yield new StructType(fields);
            }
        };
    }

    private static List<PrimitiveType> primitives() {
        List<PrimitiveType> types = new ArrayList<>();
        // Each has code of its own in every encoding, so they are drawn more often than the annotations on them.
        for (int i = 0; i < 3; i++) {
            Collections.addAll(
                    types,
                    Type.bool(),
                    Type.int32(),
                    Type.int64(),
                    Type.float32(),
                    Type.float64(),
                    Type.string(),
                    Type.binary());
        }
        Collections.addAll(
                types,
                Type.float16(),
                Type.enumeration(),
                Type.json(),
                Type.bson(),
                Type.uuid(),
                Type.interval(),
                Type.date());
        IntStream.of(8, 16, 32, 64)
                .forEach(bits -> Collections.addAll(types, Type.integer(bits, true), Type.integer(bits, false)));
        IntStream.of(1, 3, 8, 70).forEach(length -> types.add(Type.fixed(length)));
        IntStream.of(1, 9, 10, 18, 19, 38, 80).forEach(digits -> types.add(Type.decimal(digits, digits / 3)));
        for (TimeUnit unit : TimeUnit.values()) {
            Collections.addAll(types, Type.time(unit), Type.timestamp(unit), Type.localTimestamp(unit));
        }
        Collections.addAll(
                types,
                decimal(PhysicalType.INT64, 0, 4),
                decimal(PhysicalType.FIXED_LEN_BYTE_ARRAY, 3, 6),
                decimal(PhysicalType.FIXED_LEN_BYTE_ARRAY, 16, 18),
                decimal(PhysicalType.BYTE_ARRAY, 0, 18),
                decimal(PhysicalType.BYTE_ARRAY, 0, 30),
                PrimitiveType.of(PhysicalType.BYTE_ARRAY, new LogicalType.Geometry("EPSG:3857")));
        return List.copyOf(types);
    }

    private static PrimitiveType decimal(PhysicalType physical, int length, int precision) {
        return new PrimitiveType(physical, length, new LogicalType.Decimal(precision, 2));
    }
}

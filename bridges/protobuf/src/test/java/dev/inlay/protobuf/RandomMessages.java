package dev.inlay.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.type.TimeOfDay;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded messages of any type, with many extreme and default values. */
final class RandomMessages {
    private final Random random;
    private final int maxDepth;

    private RandomMessages(long seed, int maxDepth) {
        this.random = new Random(seed);
        this.maxDepth = maxDepth;
    }

    static <T extends Message> List<T> of(T prototype, int count, long seed) {
        return new RandomMessages(seed, 5).list(prototype, count);
    }

    static <T extends Message> List<T> deep(T prototype, int count, int maxDepth) {
        return new RandomMessages(1, maxDepth).list(prototype, count);
    }

    @SuppressWarnings("unchecked") // A prototype's builder makes its own class.
    private <T extends Message> List<T> list(T prototype, int count) {
        return Stream.generate(() -> (T) message(prototype.newBuilderForType(), 0))
                .limit(count)
                .toList();
    }

    private Message message(Message.Builder builder, int depth) {
        Descriptor type = builder.getDescriptorForType();
        Message valid = switch (type.getFullName()) {
            case "google.protobuf.Timestamp" ->
                Timestamp.newBuilder()
                        .setSeconds(random.nextInt())
                        .setNanos(random.nextInt(1_000_000_000))
                        .build();
            case "google.type.Date" ->
                com.google.type.Date.newBuilder()
                        .setYear(1 + random.nextInt(9999))
                        .setMonth(1 + random.nextInt(12))
                        .setDay(1 + random.nextInt(28))
                        .build();
            case "google.type.TimeOfDay" ->
                TimeOfDay.newBuilder()
                        .setHours(random.nextInt(24))
                        .setMinutes(random.nextInt(60))
                        .setSeconds(random.nextInt(60))
                        .setNanos(random.nextInt(1_000_000_000))
                        .build();
            default -> null;
        };
        if (valid != null) {
            return builder.mergeFrom(valid).build();
        }
        boolean entry = type.getOptions().getMapEntry();
        for (FieldDescriptor field : type.getFields()) {
            if (field.getJavaType() == JavaType.MESSAGE && depth >= maxDepth && !entry) {
                continue;
            }
            if (field.isRepeated()) {
                for (int left = random.nextInt(3); left > 0; left--) {
                    builder.addRepeatedField(field, value(builder, field, depth));
                }
            } else if (entry || field.isRequired() || random.nextInt(4) > 0) {
                builder.setField(field, value(builder, field, depth));
            }
        }
        return builder.build();
    }

    private Object value(Message.Builder owner, FieldDescriptor field, int depth) {
        return switch (field.getJavaType()) {
            case INT -> pick(0, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, random.nextInt());
            case LONG -> pick(0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong());
            case FLOAT -> pick(0f, -0f, Float.NaN, Float.NEGATIVE_INFINITY, random.nextFloat());
            case DOUBLE -> pick(0d, -0d, Double.NaN, Double.MIN_VALUE, random.nextDouble());
            case BOOLEAN -> random.nextBoolean();
            case STRING -> pick("", "é😀\uFFFD", "long ".repeat(20), "s" + random.nextInt());
            case BYTE_STRING ->
                pick(ByteString.EMPTY, ByteString.copyFrom(new byte[] {-1, 0, (byte) random.nextInt()}));
            case ENUM -> {
                EnumDescriptor type = field.getEnumType();
                int number = !type.isClosed() && random.nextInt(4) == 0
                        ? random.nextInt(2000) - 1000
                        : type.getValues()
                                .get(random.nextInt(type.getValues().size()))
                                .getNumber();
                yield type.findValueByNumberCreatingIfUnknown(number);
            }
            case MESSAGE -> message(owner.newBuilderForField(field), depth + 1);
        };
    }

    private Object pick(Object... choices) {
        return choices[random.nextInt(choices.length)];
    }
}

package dev.inlay.record;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One message of the Protocol Buffers in which Kotlin describes a class. Fields are known by number only. */
final class KotlinMessage {
    private static final int VARINT = 0;
    private static final int FIXED_64 = 1;
    private static final int DELIMITED = 2;

    private final Map<Integer, Long> numbers = new HashMap<>();
    private final Map<Integer, List<ByteBuffer>> payloads = new HashMap<>();

    KotlinMessage(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            int tag = (int) varint(bytes);
            switch (tag & 7) {
                case VARINT -> numbers.put(tag >>> 3, varint(bytes));
                case DELIMITED ->
                    payloads.computeIfAbsent(tag >>> 3, first -> new ArrayList<>())
                            .add(delimited(bytes));
                case FIXED_64 -> bytes.getLong();
                default -> bytes.getInt();
            }
        }
    }

    /** Takes a length and that many bytes. */
    static ByteBuffer delimited(ByteBuffer bytes) {
        int length = (int) varint(bytes);
        ByteBuffer payload = bytes.slice(bytes.position(), length);
        bytes.position(bytes.position() + length);
        return payload;
    }

    private static long varint(ByteBuffer bytes) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    int number(int field, int absent) {
        return numbers.getOrDefault(field, (long) absent).intValue();
    }

    List<Integer> packedNumbers(int field) {
        List<Integer> values = new ArrayList<>();
        for (ByteBuffer payload : payloads.getOrDefault(field, List.of())) {
            for (ByteBuffer rest = payload.duplicate(); rest.hasRemaining(); ) {
                values.add((int) varint(rest));
            }
        }
        return values;
    }

    List<KotlinMessage> messages(int field) {
        return payloads.getOrDefault(field, List.of()).stream()
                .map(payload -> new KotlinMessage(payload.duplicate()))
                .toList();
    }

    @Nullable
    KotlinMessage message(int field) {
        List<KotlinMessage> all = messages(field);
        return all.isEmpty() ? null : all.get(0);
    }
}

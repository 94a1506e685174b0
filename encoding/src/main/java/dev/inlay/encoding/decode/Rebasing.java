package dev.inlay.encoding.decode;

import dev.inlay.MemoryBudget;
import dev.inlay.metadata.CalendarRebase;
import dev.inlay.schema.PrimitiveType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** From dates and timestamps in Spark's hybrid calendar to proleptic ones, before any filter or vector sees them. */
record Rebasing(CalendarRebase rebase) {
    @SuppressWarnings("unchecked") // The decoder fills the arrays of the type's layout.
    static Decoder<?> decoder(
            Decoder<?> stored, PrimitiveType type, CalendarRebase rebase, MemoryBudget.Account memory) {
        Rebasing values = new Rebasing(rebase);
        return switch (type.layout()) {
            case INTS -> new ConvertingDecoder<>((Decoder<int[]>) stored, ArrayType.INTS, values::dates, memory);
            case LONGS ->
                new ConvertingDecoder<>((Decoder<long[]>) stored, ArrayType.LONGS, values::timestamps, memory);
            default ->
                new ConvertingDecoder<>((Decoder<BinaryArray>) stored, ArrayType.BINARIES, values::int96, memory);
        };
    }

    private void dates(int[] stored, int count, int[] out, int offset) {
        for (int i = 0; i < count; i++) {
            out[offset + i] = rebase.date(stored[i]);
        }
    }

    private void timestamps(long[] stored, int count, long[] out, int offset) {
        for (int i = 0; i < count; i++) {
            out[offset + i] = rebase.timestamp(stored[i]);
        }
    }

    /** The values are copied first, because other readers may share their page. */
    private void int96(BinaryArray stored, int count, BinaryArray out, int offset) {
        System.arraycopy(stored.starts, 0, out.starts, offset, count);
        System.arraycopy(stored.lengths, 0, out.lengths, offset, count);
        out.adopt(stored.data(), offset, count);
        ByteBuffer values = ByteBuffer.wrap(out.data()).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = offset; i < offset + count; i++) {
            rebase.int96(values, out.starts[i]);
        }
    }
}

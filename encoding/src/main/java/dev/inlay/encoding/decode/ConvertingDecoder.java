package dev.inlay.encoding.decode;

import dev.inlay.MemoryBudget;

/** Decodes values as they are stored, a few at a time, and converts them to what a vector holds. */
final class ConvertingDecoder<S, A> extends Decoder<A> {
    /** Converts the first {@code count} stored values. */
    interface Conversion<S, A> {
        void convert(S stored, int count, A out, int offset);
    }

    private static final int STEP = 1024;

    private final Decoder<S> source;
    private final Conversion<S, A> conversion;
    private final Buffer<S> stored;

    ConvertingDecoder(
            Decoder<S> source, ArrayType<A> arrayType, Conversion<S, A> conversion, MemoryBudget.Account memory) {
        super(arrayType);
        this.source = source;
        this.conversion = conversion;
        this.stored = new Buffer<>(source.arrayType, memory);
    }

    @Override
    public void open(byte[] data, int start, int end) {
        source.open(data, start, end);
    }

    @Override
    public void read(A out, int offset, int count) {
        for (int done = 0; done < count; done += STEP) {
            int step = Math.min(count - done, STEP);
            source.read(stored.reserve(step), 0, step);
            conversion.convert(stored.array(), step, out, offset + done);
        }
    }

    @Override
    public void skip(int count) {
        source.skip(count);
    }

    @Override
    public void select(int[] positions, int count, A out, int offset, ScratchBuffers scratch) {
        source.select(positions, count, stored.reserve(count), 0, scratch);
        conversion.convert(stored.array(), count, out, offset);
    }
}

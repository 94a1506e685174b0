package dev.inlay.encoding.decode;

import dev.inlay.CorruptFileException;
import dev.inlay.encoding.simd.Simd;
import dev.inlay.encoding.simd.VectorStreams;

/** BYTE_STREAM_SPLIT: byte {@code k} of every value is in stream {@code k}. Joined again, the values are PLAIN. */
final class ByteStreamSplitDecoder<A> extends Decoder<A> {
    private static final int JOINED_BYTES = 4096;

    private final FixedWidthDecoder<A> plain;
    private final int width;
    private byte[] joined = {};
    private int streamLength;

    ByteStreamSplitDecoder(FixedWidthDecoder<A> plain) {
        super(plain.arrayType);
        this.plain = plain;
        this.width = plain.width;
    }

    /** Position and end then bound the first stream. */
    @Override
    public void open(byte[] data, int start, int end) {
        if ((end - start) % width != 0) {
            throw new CorruptFileException((end - start) + " bytes do not split into " + width + " streams");
        }
        streamLength = (end - start) / width;
        super.open(data, start, start + streamLength);
    }

    @Override
    public void read(A out, int offset, int count) {
        int start = takeBytes(count);
        int most = Math.max(1, JOINED_BYTES / width);
        if (count > 0 && joined.length == 0) {
            joined = new byte[most * width];
            plain.open(joined, 0, joined.length);
        }
        for (int done = 0; done < count; done += most) {
            int step = Math.min(count - done, most);
            join(start + done, step);
            plain.position = 0;
            plain.read(out, offset + done, step);
            if (out instanceof BinaryArray strings) {
                strings.own(offset + done + step);
            }
        }
    }

    @Override
    public void skip(int count) {
        takeBytes(count);
    }

    private void join(int start, int count) {
        int done = Simd.ENABLED ? VectorStreams.join(data, start, streamLength, width, count, joined) : 0;
        int blocked = count & ~7;
        for (int stream = 0; stream + 4 <= width; stream += 4) {
            for (int i = done; i < blocked; i += 8) {
                transpose(start + stream * streamLength + i, i * width + stream);
            }
        }
        for (int stream = 0; stream < width; stream++) {
            for (int i = stream < (width & ~3) ? blocked : 0; i < count; i++) {
                joined[i * width + stream] = data[start + stream * streamLength + i];
            }
        }
    }

    /** Turns eight bytes of each of four streams into four bytes of each of eight values. */
    private void transpose(int from, int to) {
        long a = LittleEndian.getLong(data, from);
        long b = LittleEndian.getLong(data, from + streamLength);
        long c = LittleEndian.getLong(data, from + 2 * streamLength);
        long d = LittleEndian.getLong(data, from + 3 * streamLength);
        long bytes = 0x00FF_00FF_00FF_00FFL;
        interleave((a & bytes) | ((b & bytes) << 8), (c & bytes) | ((d & bytes) << 8), to);
        interleave(((a >>> 8) & bytes) | (b & ~bytes), ((c >>> 8) & bytes) | (d & ~bytes), to + width);
    }

    /** Stores every other value, from the pairs of its low and its high bytes. */
    private void interleave(long low, long high, int to) {
        long pairs = 0x0000_FFFF_0000_FFFFL;
        long even = (low & pairs) | ((high & pairs) << 16);
        long odd = ((low >>> 16) & pairs) | (high & ~pairs);
        LittleEndian.setInt(joined, to, (int) even);
        LittleEndian.setInt(joined, to + 2 * width, (int) odd);
        LittleEndian.setInt(joined, to + 4 * width, (int) (even >>> 32));
        LittleEndian.setInt(joined, to + 6 * width, (int) (odd >>> 32));
    }
}

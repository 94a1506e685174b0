package dev.inlay.encoding.encode;

/** BYTE_STREAM_SPLIT: the first bytes of all values, then the second bytes, and so on. */
public final class StreamSplitEncoder {
    private StreamSplitEncoder() {}

    /** Encodes the low {@code width} bytes of each value. */
    public static void encode(long[] values, int count, int width, ByteSink sink) {
        byte[] out = sink.ensure((long) count * width);
        for (int stream = 0; stream < width; stream++) {
            int at = sink.size() + stream * count;
            int shift = stream * 8;
            for (int i = 0; i < count; i++) {
                out[at + i] = (byte) (values[i] >>> shift);
            }
        }
        sink.setSize(sink.size() + count * width);
    }

    /** Encodes the first {@code count} values, which have {@code width} bytes each and no length prefix. */
    public static void encode(ByteStrings values, int count, int width, ByteSink sink) {
        byte[] data = values.array();
        byte[] out = sink.ensure((long) count * width);
        for (int stream = 0; stream < width; stream++) {
            int at = sink.size() + stream * count;
            for (int i = 0; i < count; i++) {
                out[at + i] = data[i * width + stream];
            }
        }
        sink.setSize(sink.size() + count * width);
    }
}

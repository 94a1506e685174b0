package dev.inlay.format;

import dev.inlay.io.InputFile;
import java.util.ArrayList;
import java.util.List;

/** Bytes in memory that note the length of every read. */
final class CountedFile implements InputFile {
    final List<Integer> reads = new ArrayList<>();

    private final byte[] bytes;
    private final int requestCost;

    CountedFile(byte[] bytes, int requestCost) {
        this.bytes = bytes;
        this.requestCost = requestCost;
    }

    @Override
    public String name() {
        return "counted.parquet";
    }

    @Override
    public long length() {
        return bytes.length;
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int length) {
        reads.add(length);
        System.arraycopy(bytes, Math.toIntExact(position), buffer, offset, length);
    }

    @Override
    public int requestCostInBytes() {
        return requestCost;
    }
}

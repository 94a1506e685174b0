package dev.inlay.test.scan;

import dev.inlay.io.InputFile;
import java.io.IOException;
import java.util.BitSet;

/** A file in memory that remembers which of its bytes were read, and can fail. */
final class CountingFile implements InputFile {
    private final InputFile file;
    private final int requestCost;
    private final BitSet touched = new BitSet();
    private long bytes;
    private int reads;
    private int longestRepeat;
    private int failingRead = -1;

    CountingFile(byte[] content) {
        this(content, 0);
    }

    /** With a {@code requestCost} above 0 it passes for a remote file. */
    CountingFile(byte[] content, int requestCost) {
        this.requestCost = requestCost;
        file = InputFile.of(content);
    }

    @Override
    public String name() {
        return "counted.parquet";
    }

    @Override
    public long length() throws IOException {
        return file.length();
    }

    @Override
    public synchronized void read(long position, byte[] buffer, int offset, int length) throws IOException {
        if (reads++ == failingRead) {
            throw new IOException("injected");
        }
        file.read(position, buffer, offset, length);
        bytes += length;
        longestRepeat = Math.max(
                longestRepeat,
                touched.get((int) position, (int) position + length).cardinality());
        touched.set((int) position, (int) position + length);
    }

    @Override
    public int requestCostInBytes() {
        return requestCost;
    }

    synchronized void reset() {
        bytes = 0;
        reads = 0;
        longestRepeat = 0;
        touched.clear();
    }

    /** Fails the read with this number, counted from the last reset. */
    synchronized void failRead(int number) {
        failingRead = number;
    }

    synchronized long bytes() {
        return bytes;
    }

    /** The most bytes of one read that had been read before. */
    synchronized int longestRepeat() {
        return longestRepeat;
    }

    synchronized int reads() {
        return reads;
    }

    synchronized BitSet touched() {
        return (BitSet) touched.clone();
    }
}

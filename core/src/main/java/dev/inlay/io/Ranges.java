package dev.inlay.io;

import java.io.EOFException;
import java.util.Objects;

/** The check that every input file makes before it reads. */
public final class Ranges {
    private Ranges() {}

    /** Throws unless the range lies within both the buffer and the file, as {@link InputFile#read} promises. */
    public static void checkRead(String file, long fileLength, long position, byte[] buffer, int offset, int length)
            throws EOFException {
        Objects.checkFromIndexSize(offset, length, buffer.length);
        if (position < 0 || position > fileLength - length) {
            throw new EOFException(
                    file + ": cannot read " + length + " bytes at offset " + position + " of " + fileLength + " bytes");
        }
    }
}

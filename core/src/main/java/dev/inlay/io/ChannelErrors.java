package dev.inlay.io;

import java.io.IOException;
import java.nio.file.FileSystemException;

/** A channel knows no path, so it reports a full or failing disk without saying which. */
final class ChannelErrors {
    private ChannelErrors() {}

    /** The failure with the file's name. One of a more telling class, such as an interrupt, stays as it is. */
    static IOException naming(String file, IOException failure) {
        if (failure.getClass() != IOException.class) {
            return failure;
        }
        IOException named = new FileSystemException(file, null, failure.getMessage());
        named.initCause(failure);
        return named;
    }
}

package dev.inlay.io;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;

/** A lease on a mount without locks: a file that names its holder, and whose time is that of the last renewal. */
final class PathLease extends Lease {
    private static final Duration TERM = Duration.ofMinutes(1);

    private final Path file;
    private final byte[] holder = UUID.randomUUID().toString().getBytes(US_ASCII);

    /** Holds a file that the caller has just made. */
    PathLease(Path file) throws IOException {
        super(file.toString());
        this.file = file;
        Files.write(file, holder, WRITE);
        keepRenewing(TERM);
    }

    static boolean hasRunOut(Path file) throws IOException {
        return Files.getLastModifiedTime(file).toInstant().plus(TERM).isBefore(Instant.now());
    }

    @Override
    protected boolean renew() throws IOException {
        return ifHeld(() -> Files.write(file, holder, WRITE));
    }

    @Override
    protected void release() throws IOException {
        ifHeld(() -> Files.delete(file));
    }

    private boolean ifHeld(Closeable change) throws IOException {
        try {
            boolean held = Arrays.equals(Files.readAllBytes(file), holder);
            if (held) {
                change.close();
            }
            return held;
        } catch (NoSuchFileException deleted) {
            return false;
        }
    }
}

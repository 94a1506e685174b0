package dev.inlay.io;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.inlay.concurrent.IoThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;

/**
 * A lock on a mount that has none: a file that names its holder, who keeps rewriting it. One that has not changed for a
 * whole term is a dead holder's.
 */
final class LeaseFile implements Storage.Lock {
    private static final Duration TERM = Duration.ofMinutes(1);
    private static final int RENEWALS_PER_TERM = 6;

    private final Path file;
    private final byte[] holder = UUID.randomUUID().toString().getBytes(US_ASCII);
    private boolean closed;

    private LeaseFile(Path file) {
        this.file = file;
    }

    /** Holds a file that the caller has just made. */
    static LeaseFile hold(Path file) throws IOException {
        LeaseFile lease = new LeaseFile(file);
        lease.renew();
        IoThreads.daemon(lease::keepRenewing).start();
        return lease;
    }

    static boolean hasRunOut(Path file) throws IOException {
        return Files.getLastModifiedTime(file).toInstant().plus(TERM).isBefore(Instant.now());
    }

    private void renew() throws IOException {
        Files.write(file, holder, WRITE);
    }

    private synchronized void keepRenewing() {
        while (!closed) {
            try {
                wait(TERM.toMillis() / RENEWALS_PER_TERM);
                check();
            } catch (LockLostException | InterruptedException over) {
                return;
            } catch (IOException e) {
                // The next turn tries again, and the holder's own check tells it if that comes too late.
            }
        }
    }

    private boolean isHeld() throws IOException {
        try {
            return !closed && Arrays.equals(Files.readAllBytes(file), holder);
        } catch (NoSuchFileException deleted) {
            return false;
        }
    }

    /** Renews, so that the holder has a whole term for its next step. */
    @Override
    public synchronized void check() throws IOException {
        try {
            if (isHeld()) {
                renew();
                return;
            }
        } catch (NoSuchFileException deletedJustNow) {
            // That loses the lock as well.
        }
        throw new LockLostException(file.toString());
    }

    @Override
    public synchronized void close() throws IOException {
        try {
            if (isHeld()) {
                Files.deleteIfExists(file);
            }
        } finally {
            closed = true;
            notifyAll();
        }
    }
}

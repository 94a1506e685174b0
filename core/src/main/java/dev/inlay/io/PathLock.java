package dev.inlay.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLockInterruptionException;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A lock file. On the default file system the operating system holds it, or else it is a {@link PathLease}; elsewhere its
 * existence is the lock.
 */
final class PathLock implements Storage.Lock {
    private final Path file;

    /** What to undo on release, last taken first. */
    private final Deque<Closeable> taken = new ArrayDeque<>();

    private String version = "";
    private @Nullable PathLease lease;

    private PathLock(Path file) {
        this.file = file;
    }

    /** Throws {@link NoSuchFileException} if the folder is missing, or the file went away and it is worth trying again. */
    static Optional<Storage.Lock> tryLock(Path path) throws IOException {
        PathLock lock = new PathLock(Folders.parent(path).toRealPath().resolve(path.getFileName()));
        boolean held = false;
        try {
            if (Folders.isLocal(path) ? lock.lockInJvm() && lock.lockInSystem() : lock.lockByCreating()) {
                lock.version = PathInputFile.version(Files.readAttributes(lock.file, BasicFileAttributes.class));
                held = true;
            }
        } catch (IOException e) {
            throw ChannelErrors.naming(lock.file.toString(), e);
        } finally {
            if (!held) {
                lock.release();
            }
        }
        return held ? Optional.of(lock) : Optional.empty();
    }

    /**
     * POSIX drops a process's lock when it closes any channel to the file, so only one thread may have it open. The
     * system properties are the one map that copies of this class in other class loaders see too.
     */
    private boolean lockInJvm() {
        String property = "dev.inlay.lock." + file;
        if (System.getProperties().putIfAbsent(property, "held") != null) {
            return false;
        }
        taken.push(() -> System.clearProperty(property));
        return true;
    }

    /**
     * The last holder may have deleted the file between our opening and locking it. Opening the path again tells: the
     * JVM refuses a second lock exactly if it is the same file.
     */
    private boolean lockInSystem() throws IOException {
        boolean isNew = true;
        FileChannel first;
        try {
            first = open(CREATE_NEW);
        } catch (FileAlreadyExistsException heldOrLeft) {
            isNew = false;
            first = open(WRITE);
        }
        try {
            if (first.tryLock() == null) {
                return false;
            }
        } catch (ClosedChannelException | FileLockInterruptionException interrupted) {
            throw interrupted;
        } catch (IOException | UnsupportedOperationException mountHasNoLocks) {
            first.close();
            return lockByLease(isNew);
        }
        try {
            while (open(CREATE).tryLock() != null) {
                // That locked a newer file, which needs the same proof.
            }
            return false;
        } catch (OverlappingFileLockException sameFile) {
            return true;
        }
    }

    private boolean lockByLease(boolean isNew) throws IOException {
        if (!isNew && PathLease.hasRunOut(file)) {
            Files.deleteIfExists(file);
            isNew = lockByCreating();
        }
        if (isNew) {
            lease = new PathLease(file);
            taken.push(lease);
        }
        return isNew;
    }

    private FileChannel open(StandardOpenOption creation) throws IOException {
        FileChannel channel = FileChannel.open(file, creation, WRITE);
        taken.push(channel);
        return channel;
    }

    private boolean lockByCreating() throws IOException {
        try {
            Folders.createExclusively(file);
            return true;
        } catch (FileAlreadyExistsException held) {
            return false;
        }
    }

    @Override
    public synchronized void check() throws IOException {
        if (lease != null) {
            lease.check();
        } else if (!isHeld()) {
            throw new LockLostException(file.toString());
        }
    }

    private boolean isHeld() throws IOException {
        BasicFileAttributes current = PathInputFile.attributes(file);
        return current != null && PathInputFile.version(current).equals(version);
    }

    /** Deletes before it unlocks, so that it never deletes the next holder's file. */
    @Override
    public synchronized void close() throws IOException {
        try {
            if (lease == null && isHeld()) {
                Files.deleteIfExists(file);
            }
        } finally {
            version = "";
            release();
        }
    }

    private void release() throws IOException {
        Closeable last = taken.poll();
        if (last != null) {
            try {
                last.close();
            } finally {
                release();
            }
        }
    }
}

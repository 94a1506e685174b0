package dev.inlay.io;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;

/** Changes to the folders of a file system, which other writers may be making and removing at the same time. */
final class Folders {
    private static final int ATTEMPTS = 32;

    /** The pauses double, so together they take about two seconds. */
    private static final int LAST_PAUSE_MILLIS = 1024;

    /** Java gives an error's text but not its number. These mean a lost write, and not a missing feature. */
    private static final List<String> DISK_FAULTS =
            List.of("Input/output error", "I/O error", "No space", "quota exceeded");

    private Folders() {}

    /** Something that adds a name to a folder. */
    interface Addition<T> {
        T run() throws IOException;
    }

    static Path parent(Path absolute) {
        return Objects.requireNonNullElse(absolute.getParent(), absolute);
    }

    /** Runs {@code addition}, making {@code folder} whenever it is missing. New folders go into {@code made}. */
    static <T> T addTo(Path folder, List<Path> made, Addition<T> addition) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                if (attempt > 1) {
                    make(folder, made);
                }
                return addition.run();
            } catch (NoSuchFileException missing) {
                if (attempt == ATTEMPTS) {
                    throw missing;
                }
            }
        }
    }

    private static void make(Path folder, List<Path> made) throws IOException {
        Path parent = folder.getParent();
        if (parent != null && !Files.isDirectory(parent)) {
            make(parent, made);
        }
        try {
            made.add(alone(folder, () -> Files.createDirectory(folder)));
        } catch (FileAlreadyExistsException exists) {
            if (Files.isRegularFile(folder)) {
                throw new FileSystemException(folder.toString(), null, "is a file, not a folder");
            }
        }
    }

    /** Whether the folder is gone afterwards. */
    static boolean removeIfEmpty(Path folder) throws IOException {
        try {
            if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
                alone(folder, () -> Files.deleteIfExists(folder));
                return true;
            }
            return Files.notExists(folder, LinkOption.NOFOLLOW_LINKS);
        } catch (DirectoryNotEmptyException inUse) {
            return false;
        }
    }

    /** Removes those of the folders, given outermost first, that are empty. */
    static void removeEmpty(List<Path> folders) throws IOException {
        for (int i = folders.size() - 1; i >= 0; i--) {
            removeIfEmpty(folders.get(i));
        }
    }

    /** False if the JVM cannot do that for the path. It deletes in reverse order, and a folder only if it is empty. */
    static boolean deleteOnExit(Path path) {
        boolean possible = isLocal(path);
        if (possible) {
            path.toFile().deleteOnExit();
        }
        return possible;
    }

    /** On Windows a file cannot be replaced while a reader, an indexer or a virus scanner has it open, which soon ends. */
    static Path rename(Path from, Path to) throws IOException {
        for (int pause = 1; ; pause *= 2) {
            try {
                return Files.move(from, to, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
            } catch (FileSystemException e) {
                boolean mayBeInUse = e instanceof AccessDeniedException || e.getClass() == FileSystemException.class;
                if (!mayBeInUse || pause > LAST_PAUSE_MILLIS || !Files.isRegularFile(to)) {
                    throw e;
                }
                pause(pause, to.toString(), "name");
            }
        }
    }

    /** Sleeps between two attempts to get the {@code wanted} thing, such as the lock, of a file. */
    static void pause(long millis, String file, String wanted) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(file + ": interrupted while waiting for the " + wanted);
        }
    }

    /** Makes an empty file or throws. */
    static void createExclusively(Path file) throws IOException {
        alone(file, () -> Files.createFile(file));
    }

    /** Opens a new file. In a zip it is first made empty, so that its folder is not taken for empty while it is open. */
    static SeekableByteChannel createAndOpen(Path file) throws IOException {
        if (!isInZip(file)) {
            return Files.newByteChannel(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        }
        createExclusively(file);
        return Files.newByteChannel(file, StandardOpenOption.WRITE);
    }

    /**
     * A zip checks a name and its folder when a file is opened, but lists the file only once it is closed. In between,
     * another thread could win the same name, or remove the folder, on which the JDK throws a NullPointerException.
     */
    private static <T> T alone(Path path, Addition<T> change) throws IOException {
        if (!isInZip(path)) {
            return change.run();
        }
        synchronized (path.getFileSystem()) {
            return change.run();
        }
    }

    private static boolean isInZip(Path path) {
        return path.getFileSystem().provider().getScheme().equals("jar");
    }

    /**
     * Makes a folder's names durable. Only POSIX systems let a folder be opened for that, or need it. Many network mounts
     * refuse, each with an error of its own, since there the server has stored a name by the time it answers.
     */
    static void force(Path folder) throws IOException {
        if (isLocal(folder) && isPosix(folder)) {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            } catch (ClosedChannelException interrupted) {
                throw interrupted;
            } catch (IOException | UnsupportedOperationException e) {
                String reason =
                        String.valueOf(e instanceof FileSystemException named ? named.getReason() : e.getMessage());
                if (e instanceof IOException fault && DISK_FAULTS.stream().anyMatch(reason::contains)) {
                    throw ChannelErrors.naming(folder.toString(), fault);
                }
            }
        }
    }

    /** Whether the path is one of the operating system's, with its channels, locks and renames. */
    static boolean isLocal(Path path) {
        return path.getFileSystem().equals(FileSystems.getDefault());
    }

    static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}

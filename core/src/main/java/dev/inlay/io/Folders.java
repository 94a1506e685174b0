package dev.inlay.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;

/** Changes to the folders of a file system, which other writers may be making and removing at the same time. */
final class Folders {
    private static final int ATTEMPTS = 32;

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
            made.add(Files.createDirectory(folder));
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
                Files.deleteIfExists(folder);
                return true;
            }
            return Files.notExists(folder, LinkOption.NOFOLLOW_LINKS);
        } catch (DirectoryNotEmptyException inUse) {
            return false;
        }
    }

    static Path rename(Path from, Path to) throws IOException {
        return Files.move(from, to, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
    }

    /**
     * A rename would replace {@code to}. A hard link does not, and leaves {@code from} for the caller to delete; without
     * those, an empty file claims the name first.
     */
    static void nameIfAbsent(Path from, Path to) throws IOException {
        try {
            Files.createLink(to, from);
        } catch (FileAlreadyExistsException | NoSuchFileException e) {
            throw e;
        } catch (UnsupportedOperationException | FileSystemException noHardLinks) {
            claim(to);
            try {
                rename(from, to);
            } catch (IOException e) {
                Files.deleteIfExists(to);
                throw e;
            }
        }
    }

    /** Makes an empty file or throws. A zip lists a file only once it is closed, so there two threads could both win. */
    static void claim(Path file) throws IOException {
        synchronized (file.getFileSystem()) {
            Files.createFile(file);
        }
    }

    /** Makes a folder's names durable. Only POSIX systems let a folder be opened for that, or need it. */
    static void force(Path folder) throws IOException {
        if (isLocal(folder) && isPosix(folder)) {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            } catch (IOException e) {
                throw ChannelErrors.naming(folder.toString(), e);
            }
        }
    }

    static boolean isLocal(Path path) {
        return path.getFileSystem().equals(FileSystems.getDefault());
    }

    static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}

package dev.inlay.io;

import dev.inlay.internal.Interrupts;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.ThreadLocalRandom;

/** Writes under a hidden name beside the target, forces the bytes to disk, and only then gives them the target's name. */
final class PathOutputFile extends ChannelOutputFile {
    private final Path target;
    private final boolean overwrite;

    private PathOutputFile(String name, Path target, boolean overwrite) throws IOException {
        super(
                name,
                target.resolveSibling(
                        ".inlay-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp"));
        this.target = target;
        this.overwrite = overwrite;
    }

    static PathOutputFile create(Path path, boolean overwrite) throws IOException {
        String name = path.toString();
        BasicFileAttributes existing = PathInputFile.attributes(path);
        if (existing == null) {
            return new PathOutputFile(name, path.toAbsolutePath(), overwrite);
        }
        if (!existing.isRegularFile()) {
            throw new FileSystemException(
                    name,
                    null,
                    existing.isDirectory()
                            ? "is a folder, not a file"
                            : "is a pipe or a device; write to an OutputStream instead");
        }
        if (!overwrite) {
            throw alreadyExists(name);
        }
        PathOutputFile file = new PathOutputFile(name, path.toRealPath(), true);
        try {
            if (Folders.isPosix(path)) {
                Files.setPosixFilePermissions(file.written, Files.getPosixFilePermissions(path));
            }
            return file;
        } catch (Throwable e) {
            try (file) {
                throw e;
            }
        }
    }

    private static FileAlreadyExistsException alreadyExists(String name) {
        return new FileAlreadyExistsException(name, null, "already exists; ask for overwrite to replace it");
    }

    @Override
    protected void publish() throws IOException {
        flush();
        sync();
        finish();
        if (overwrite) {
            Folders.rename(written, target);
        } else {
            try {
                Folders.nameIfAbsent(written, target);
            } catch (FileAlreadyExistsException lostTheRace) {
                throw alreadyExists(name());
            }
        }
        try {
            Interrupts.despite(this::settle);
        } catch (IOException | RuntimeException | Error e) {
            throw new IOException(name() + ": the file is committed, but a power cut may still undo that: " + e, e);
        }
    }

    private void settle() throws IOException {
        if (!overwrite) {
            Files.deleteIfExists(written);
        }
        Folders.force(Folders.parent(target));
        for (Path folder : madeFolders) {
            Folders.force(Folders.parent(folder));
        }
    }
}

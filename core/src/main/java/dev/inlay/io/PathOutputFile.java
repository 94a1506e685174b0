package dev.inlay.io;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Writes under a hidden name beside the target, forces the bytes to disk, and only then gives them the target's name. */
final class PathOutputFile extends AbstractOutputFile {
    /** Joins page headers and small pages into one system call; larger writes bypass it. */
    private static final int BUFFER = 16 * 1024;

    private final Path target;
    private final Path temporary;
    private final boolean overwrite;
    private final List<Path> madeFolders = new ArrayList<>();
    private final SeekableByteChannel channel;
    private final OutputStream stream;

    private PathOutputFile(String name, Path target, boolean overwrite) throws IOException {
        super(name);
        this.target = target;
        this.overwrite = overwrite;
        this.temporary = target.resolveSibling(
                ".inlay-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        this.channel = Folders.addTo(
                Folders.parent(target), madeFolders, () -> Files.newByteChannel(temporary, CREATE_NEW, WRITE));
        this.stream = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER);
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
                Files.setPosixFilePermissions(file.temporary, Files.getPosixFilePermissions(path));
            }
            return file;
        } catch (IOException | RuntimeException e) {
            file.abort();
            throw e;
        }
    }

    private static FileAlreadyExistsException alreadyExists(String name) {
        return new FileAlreadyExistsException(name, null, "already exists; ask for overwrite to replace it");
    }

    @Override
    protected void append(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int count = Math.min(PathInputFile.SLICE, length - done);
            stream.write(bytes, offset + done, count);
            done += count;
        }
    }

    /** The kernel reports a lost write once only, so the commit must hear of it even if this caller drops it. */
    @Override
    public synchronized void sync() throws IOException {
        if (channel.isOpen() && channel instanceof FileChannel file) {
            try {
                file.force(false);
            } catch (IOException e) {
                fail(e);
                throw e;
            }
        }
    }

    @Override
    protected synchronized void publish() throws IOException {
        stream.flush();
        sync();
        checkNotFailed();
        channel.close();
        if (overwrite) {
            Folders.rename(temporary, target);
        } else {
            try {
                Folders.renameIfAbsent(temporary, target);
            } catch (FileAlreadyExistsException lostTheRace) {
                throw alreadyExists(name());
            }
        }
        Folders.force(Folders.parent(target));
        for (Path folder : madeFolders) {
            Folders.force(Folders.parent(folder));
        }
    }

    @Override
    protected synchronized void discard() throws IOException {
        try {
            channel.close();
        } finally {
            Files.deleteIfExists(temporary);
            for (int i = madeFolders.size() - 1; i >= 0; i--) {
                Folders.removeIfEmpty(madeFolders.get(i));
            }
        }
    }
}

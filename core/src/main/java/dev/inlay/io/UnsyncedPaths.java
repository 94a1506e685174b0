package dev.inlay.io;

import dev.inlay.concurrent.IoThreads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The files and folders that a power cut could still undo. Syncing them together and in parallel lets the file system
 * serve many with one write of its journal.
 */
final class UnsyncedPaths {
    private static final int THREADS = 16;

    private final Set<Path> files = new HashSet<>();
    private final Set<Path> folders = new HashSet<>();

    /** New files queue here, so that their writers need not wait for a sync that is running. */
    private final Queue<Map.Entry<Path, List<Path>>> newFiles = new ConcurrentLinkedQueue<>();

    void written(Path file, List<Path> madeFolders) {
        newFiles.add(Map.entry(file, madeFolders));
    }

    private void addNewFiles() {
        for (Map.Entry<Path, List<Path>> file = newFiles.poll(); file != null; file = newFiles.poll()) {
            files.add(file.getKey());
            named(file.getKey(), file.getValue());
        }
    }

    /** The rename runs under this lock, or a sync could look for the file by its old name and skip it. */
    synchronized void move(Path from, Path to, Folders.Addition<List<Path>> rename) throws IOException {
        addNewFiles();
        named(to, rename.run());
        changed(from);
        if (files.remove(from)) {
            files.add(to);
        }
    }

    /** A name was added to its folder or taken from it. */
    synchronized void changed(Path path) {
        folders.add(Folders.parent(path));
    }

    private void named(Path file, List<Path> madeFolders) {
        changed(file);
        madeFolders.forEach(this::changed);
    }

    synchronized void sync() throws IOException {
        addNewFiles();
        List<Path> all = new ArrayList<>(files);
        all.addAll(folders);
        int fileCount = files.size();
        IoThreads.upTo(THREADS).forEach(all.size(), index -> force(all.get(index), index < fileCount));
        files.clear();
        folders.clear();
    }

    private static void force(Path path, boolean isFile) throws IOException {
        try {
            if (!isFile) {
                Folders.force(path);
            } else if (Folders.isLocal(path)) {
                // A file may be read-only by now. Windows forces a file only for one who may write it.
                StandardOpenOption access = Folders.isPosix(path) ? StandardOpenOption.READ : StandardOpenOption.WRITE;
                try (FileChannel channel = FileChannel.open(path, access)) {
                    channel.force(false);
                }
            }
        } catch (NoSuchFileException removedSince) {
            // Nothing is left to lose.
        } catch (IOException e) {
            throw ChannelErrors.naming(path.toString(), e);
        }
    }
}

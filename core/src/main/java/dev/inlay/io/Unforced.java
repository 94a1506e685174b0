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
 * The files and folders that a power cut could still undo. Forcing them together and at once lets the file system
 * serve many with one write of its journal.
 */
final class Unforced {
    private static final int THREADS = 16;

    private final Set<Path> files = new HashSet<>();
    private final Set<Path> folders = new HashSet<>();

    /** New files queue here, so that their writers need not wait for a force that is running. */
    private final Queue<Map.Entry<Path, List<Path>>> arrivals = new ConcurrentLinkedQueue<>();

    void written(Path file, List<Path> madeFolders) {
        arrivals.add(Map.entry(file, madeFolders));
    }

    private void admitArrivals() {
        for (Map.Entry<Path, List<Path>> file = arrivals.poll(); file != null; file = arrivals.poll()) {
            files.add(file.getKey());
            named(file.getKey(), file.getValue());
        }
    }

    /** The file's new name must be on record before a force can miss its old one, so the rename runs in here. */
    synchronized void move(Path from, Path to, Folders.Addition<List<Path>> rename) throws IOException {
        admitArrivals();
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

    synchronized void force() throws IOException {
        admitArrivals();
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

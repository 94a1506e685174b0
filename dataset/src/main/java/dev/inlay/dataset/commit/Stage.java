package dev.inlay.dataset.commit;

import dev.inlay.io.Cleanup;
import dev.inlay.io.Storage;
import java.io.IOException;

/** The files that one write has staged, and the lock that shows its writer to be alive. */
final class Stage implements Cleanup.Leftovers {
    final Storage.Lock alive;

    private final Storage storage;
    private final String id;
    private int files;

    Stage(Storage storage, String id, Storage.Lock alive) {
        this.storage = storage;
        this.id = id;
        this.alive = alive;
    }

    synchronized String nextKey() {
        String key = key(files++);
        if (Cleanup.isExiting()) {
            deleteFoldersOnExit();
            storage.deleteOnExit(key);
        }
        return key;
    }

    /** Without an extension, no other engine's pattern for Parquet files matches it. */
    private String key(int file) {
        return Journal.stageOf(id) + file;
    }

    @Override
    public void discard() throws IOException {
        try (alive) {
            new Journal(storage).clearStage(id);
        }
        storage.removeEmptyFolders(Journal.FOLDER);
    }

    /** Ends a write whose files have all left the stage. */
    void release() throws IOException {
        alive.close();
        storage.removeEmptyFolders(Journal.FOLDER);
    }

    @Override
    public synchronized boolean deleteOnExit() {
        boolean possible = deleteFoldersOnExit() && storage.deleteOnExit(Journal.lockOf(id));
        for (int file = 0; possible && file < files; file++) {
            storage.deleteOnExit(key(file));
        }
        return possible;
    }

    private boolean deleteFoldersOnExit() {
        return storage.deleteOnExit(Journal.FOLDER) && storage.deleteOnExit(Journal.stageOf(id));
    }
}

package dev.inlay.reader.engine;

import dev.inlay.io.RemoteInputFile;
import java.util.List;

/**
 * Begins a run's files before their turn where requests are slow, so that small ones do not wait in line. Such a file has a
 * place here until its turn, or until it proves to need no request. Thread-safe.
 */
final class FilesAhead {
    /** Each gets this share of the memory for fetched bytes, which by default is room for the longest request. */
    static final int MOST_PLACES = 32;

    private final ScanContext context;
    private final List<FileTask> files;

    // All guarded by this.
    private int next;
    private long largestSize;
    private int places;
    private int placesTaken;

    FilesAhead(ScanContext context, List<FileTask> files) {
        this.context = context;
        this.files = files;
    }

    /** A scan with a limit may end at any file, so it looks only as many files ahead as it has passed. */
    synchronized void reachedRemoteFile(int position, long size) {
        if (context.rows.readsAhead()) {
            next = Math.max(next, position + 1);
            largestSize = Math.max(largestSize, size);
            int most = Math.min(MOST_PLACES, RemoteInputFile.openAtOnce(context.settings.budget, largestSize));
            places = context.rows.readsToTheEnd() ? most : Math.min(most, places + 1);
            fill();
        }
    }

    synchronized void freePlace() {
        placesTaken--;
        fill();
    }

    private void fill() {
        while (placesTaken < places && next < files.size() && !context.settings.budget.isTight()) {
            placesTaken += files.get(next++).startEarly() ? 1 : 0;
        }
    }
}

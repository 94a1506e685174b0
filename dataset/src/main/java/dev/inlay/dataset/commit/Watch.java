package dev.inlay.dataset.commit;

import dev.inlay.io.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns a listing, which takes time, into the files of one moment: the one just before it began. It looks at the journal
 * before and after, takes no lock and writes nothing.
 *
 * <p>A writer creates its record, commits, updates the history, and erases the record, in that order. Reading the history
 * first before the listing, and last after it, therefore misses no write that touched a file in between.
 */
public final class Watch {
    private final Journal journal;
    private final Set<String> committed = new HashSet<>();
    private final Set<String> unseen = new HashSet<>();
    private final Set<String> appends = new HashSet<>();
    private final Map<String, Long> removed = new HashMap<>();
    private final Set<String> claimed = new HashSet<>();
    private History before;

    /** Call before listing. The keys given to this object are relative to {@code root}. */
    public Watch(Storage storage, String root) throws IOException {
        journal = new Journal(storage, root);
        before = journal.history();
        before.commits().forEach(commit -> committed.add(commit.id()));
        for (Journal.Pending write : journal.pending()) {
            if (write.committed() || committed.contains(write.id())) {
                before = write.swap().history();
                before.commits().forEach(commit -> committed.add(commit.id()));
                removed.putAll(write.swap().removed());
            } else {
                unseen.add(write.id());
            }
        }
        before.commits().stream().filter(commit -> !commit.replaces()).forEach(commit -> appends.add(commit.id()));
    }

    /** Call after listing. False if files were removed meanwhile, so that the listing must be made again. */
    public boolean finish() throws IOException {
        List<Journal.Pending> pending = journal.pending();
        History after = journal.history();
        boolean whole = !after.hasGapSince(before);
        for (Journal.Pending write : pending) {
            if (!committed.contains(write.id())) {
                unseen.add(write.id());
                whole &= !(write.committed() && write.swap().commit().replaces());
                claimed.addAll(write.swap().removed().keySet());
            }
        }
        for (History.Commit commit : after.commits()) {
            if (!committed.contains(commit.id())) {
                unseen.add(commit.id());
                whole &= !commit.replaces();
            }
        }
        return whole;
    }

    /** Whether the file did not belong to the dataset at that moment, being not yet committed or already replaced. */
    public boolean hides(String key, long size) {
        return (!unseen.isEmpty() && unseen.contains(WriteId.ofFile(key))) || removed.getOrDefault(key, -1L) == size;
    }

    /** Whether a write that has yet to commit means to remove the file. */
    public boolean isClaimed(String key) {
        return claimed.contains(key);
    }

    /** Whether the file comes from a recent append. */
    public boolean isAppended(String key) {
        return appends.contains(WriteId.ofFile(key));
    }
}

package dev.inlay.dataset.commit;

import dev.inlay.concurrent.IoThreads;
import dev.inlay.io.FilePermissions;
import dev.inlay.io.Storage;
import dev.inlay.io.StorageKeys;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides how open the new files of a write may be, from the files that they join or replace. Thread-safe. */
final class StagedPermissions {
    private static final int MOST_THREADS = 8;
    private static final int FILES_WORTH_A_THREAD = 256;

    private final Storage storage;
    private final Map<String, FilePermissions> byFolder = new HashMap<>();

    /** For a folder without files. Null until it is needed, since it takes a look at every file. */
    private @Nullable FilePermissions strictest;

    /** Of the replaced files whose rows may land in any folder. */
    private FilePermissions replaced = FilePermissions.DEFAULT;

    StagedPermissions(Storage storage) {
        this.storage = storage;
    }

    /** The rows of these files stay in their folders. */
    synchronized void rewrite(List<Storage.Entry> files) throws IOException {
        FilePermissions[] each = ofEach(files);
        for (int i = 0; i < each.length; i++) {
            byFolder.merge(StorageKeys.folderOf(files.get(i).key()), each[i].replacing(), FilePermissions::and);
        }
    }

    /** The rows of these files may land in any folder. */
    synchronized void replace(List<Storage.Entry> files) throws IOException {
        for (FilePermissions old : ofEach(files)) {
            replaced = replaced.and(old.replacing());
        }
    }

    /** Each file takes several system calls, which for thousands of small ones is a good part of compacting them. */
    private FilePermissions[] ofEach(List<Storage.Entry> files) throws IOException {
        FilePermissions[] each = new FilePermissions[files.size()];
        int threads = storage.hasPermissions() ? Math.min(MOST_THREADS, 1 + each.length / FILES_WORTH_A_THREAD) : 1;
        IoThreads.upTo(threads).forEach(threads, first -> {
            for (int i = first; i < each.length; i += threads) {
                each[i] = storage.permissions(files.get(i).key());
            }
        });
        return each;
    }

    /** The last files of a series were no more open than those that they joined, so they stand for them. */
    synchronized void follow(LastAppend last) throws IOException {
        FilePermissions all = last.strictest;
        for (Map.Entry<String, String> file : last.files.entrySet()) {
            FilePermissions found = storage.permissions(file.getValue());
            if (!found.isDefault()) {
                byFolder.put(file.getKey(), found);
                all = all.and(found);
            }
        }
        strictest = last.strictest.isDefault() ? null : all;
    }

    /** What a new folder gets; the default if that has not been needed. */
    synchronized FilePermissions ofDataset() {
        return strictest == null ? FilePermissions.DEFAULT : strictest;
    }

    synchronized FilePermissions of(String folder) throws IOException {
        if (!storage.hasPermissions() || !replaced.isDefault()) {
            return replaced.and(byFolder.getOrDefault(folder, FilePermissions.DEFAULT));
        }
        FilePermissions found = byFolder.get(folder);
        if (found == null) {
            found = strictestOf(storage.list(folder));
            byFolder.put(folder, found);
        }
        if (found.isDefault() && strictest == null) {
            strictest = strictestOf(storage.listRecursively("", inner -> !StorageKeys.isHidden(inner)));
        }
        return found.isDefault() && strictest != null ? strictest : found;
    }

    private FilePermissions strictestOf(List<Storage.Entry> entries) throws IOException {
        FilePermissions all = FilePermissions.DEFAULT;
        for (Storage.Entry entry : entries) {
            if (!entry.isFolder() && !StorageKeys.isHidden(entry.key())) {
                all = all.and(storage.permissions(entry.key()));
            }
        }
        return all;
    }
}

package dev.inlay.dataset.commit;

import dev.inlay.io.FilePermissions;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What a committed write knew of its folder, which spares the next of a series from looking at every file again. */
public final class LastAppend {
    private final Storage storage;
    private final String id;

    /** One of its files for each folder that got any. */
    final Map<String, String> files;

    /** Of all files in the dataset; the default if no write of the series has had to look. */
    final FilePermissions strictest;

    LastAppend(Storage storage, String id, Map<String, String> files, FilePermissions strictest) {
        this.storage = storage;
        this.id = id;
        this.files = files;
        this.strictest = strictest;
    }

    /**
     * Whether the history shows only appends since. Each of them had to suit this write's files, which are all still there,
     * so more files of the same kind suit the dataset too.
     */
    public boolean isCurrent() throws IOException {
        List<History.Commit> commits = new Journal(storage).history().commits();
        for (int i = commits.size() - 1; i >= 0; i--) {
            if (commits.get(i).id().equals(id)) {
                return true;
            } else if (commits.get(i).replaces()) {
                break;
            }
        }
        return false;
    }

    /** A folder that has a file. */
    public String anyFolder() {
        return files.keySet().iterator().next();
    }

    /** The folders that lie beside these or their parents, unless this write had files in them too. */
    public List<String> foldersBeside(Collection<String> folders) throws IOException {
        Set<String> parents = new TreeSet<>();
        for (String folder : folders) {
            for (int at = 0; !files.containsKey(folder) && at < folder.length(); at = folder.indexOf('/', at) + 1) {
                parents.add(folder.substring(0, at));
            }
        }
        List<String> found = new ArrayList<>();
        for (String parent : parents) {
            storage.list(parent).stream().filter(Storage.Entry::isFolder).forEach(entry -> found.add(entry.key()));
        }
        return found;
    }
}

package dev.inlay.dataset.layout;

import dev.inlay.UnsupportedFeatureException;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.util.Map;

/** Recognises the folders of Delta Lake, Iceberg and Hudi tables, where Parquet files also hold deleted rows. */
final class TableFormats {
    private static final String ICEBERG = "metadata";
    private static final Map<String, String> BY_FOLDER =
            Map.of("_delta_log", "a Delta Lake", ".hoodie", "a Hudi", ICEBERG, "an Iceberg");

    private TableFormats() {}

    static boolean isSuspect(String folder) {
        return BY_FOLDER.containsKey(FolderNames.nameOf(folder));
    }

    static void refuseIfRoot(Storage storage) throws IOException {
        for (String name : BY_FOLDER.keySet()) {
            if (!storage.list(name).isEmpty()) {
                refuse(storage, name + "/");
            }
        }
    }

    /** Throws if a {@linkplain #isSuspect suspect} folder is a table's log. */
    static void refuse(Storage storage, String folder) throws IOException {
        String name = FolderNames.nameOf(folder);
        if (!name.equals(ICEBERG)
                || storage.list(folder).stream().anyMatch(file -> file.key().contains(".metadata.json"))) {
            String table = storage.name(folder.substring(0, folder.length() - name.length() - 1));
            throw new UnsupportedFeatureException(table + " is " + BY_FOLDER.get(name) + " table (it holds " + name
                    + "/), and its plain files include deleted rows; use an engine that knows the format,"
                    + " or name the files to read");
        }
    }
}

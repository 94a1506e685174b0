package dev.inlay.dataset.input;

import dev.inlay.CorruptFileException;
import java.util.List;

/** What to tell the user about the files that a listing has left out. Each method gives one note, or none for no files. */
public final class ListingNotes {
    private static final int MAX_NAMES_SHOWN = 10;

    private ListingNotes() {}

    /** For the names from {@link dev.inlay.dataset.FileSet#hidden}. */
    public static List<String> onHidden(List<String> names) {
        int shown = Math.min(MAX_NAMES_SHOWN, names.size());
        String others = shown < names.size() ? " and " + (names.size() - shown) + " more" : "";
        return names.isEmpty()
                ? List.of()
                : List.of("Left out " + String.join(", ", names.subList(0, shown)) + others
                        + ", as names that start with _ or . are hidden; name such a path as an input to read it");
    }

    /**
     * For files of zero bytes, which may be what is left of a failed copy.
     *
     * @throws CorruptFileException if one is named as gzip
     */
    public static List<String> onEmpty(List<String> names) {
        for (String name : names) {
            if (name.endsWith(".gz")) {
                throw new CorruptFileException(name + " has been cut short: even without rows, gzip takes some bytes");
            }
        }
        if (names.isEmpty()) {
            return List.of();
        }
        int count = names.size() - 1;
        String others = count == 0 ? "" : ", like " + count + (count == 1 ? " other file," : " other files,");
        return List.of(names.get(0) + others + " is empty (zero bytes) and holds no rows");
    }
}

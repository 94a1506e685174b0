package dev.inlay.dataset.commit;

import dev.inlay.CorruptFileException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.io.StorageKeys;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The commit record: all that anyone needs to finish a write or to undo it.
 *
 * @param history the folder's history once this write has committed, so ending with it
 * @param removed keys and sizes; a file of another size is a newer one that only shares the name
 */
record Swap(History history, List<String> added, Map<String, Long> removed) {
    private static final String FORMAT = "inlay-swap ";
    private static final String HEADER = FORMAT + 1;
    private static final String ADD = "add ";
    private static final String REMOVE = "remove ";
    private static final String END = "end";

    History.Commit commit() {
        return history.commits().get(history.commits().size() - 1);
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>(List.of(HEADER));
        lines.addAll(history.lines());
        added.forEach(key -> lines.add(ADD + escape(key)));
        removed.forEach((key, size) -> lines.add(REMOVE + size + " " + escape(key)));
        lines.add(END);
        return lines;
    }

    static Swap parse(List<String> lines, String name) {
        String header = lines.get(0);
        if (header.startsWith(FORMAT) && !header.equals(HEADER)) {
            throw new UnsupportedFeatureException(
                    name + ": this commit record is '" + header + "'; use the newer Inlay that wrote it");
        }
        Swap swap = new Swap(History.parse(lines), new ArrayList<>(), new LinkedHashMap<>());
        try {
            for (String line : lines) {
                if (line.startsWith(ADD)) {
                    swap.added.add(key(line.substring(ADD.length())));
                } else if (line.startsWith(REMOVE)) {
                    int gap = line.indexOf(' ', REMOVE.length());
                    swap.removed.put(key(line.substring(gap + 1)), Long.parseLong(line, REMOVE.length(), gap, 10));
                }
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException notANumberOrKey) {
            throw damaged(name);
        }
        if (swap.history.commits().isEmpty() || !swap.lines().equals(lines)) {
            throw damaged(name);
        }
        return swap;
    }

    static CorruptFileException damaged(String name) {
        return new CorruptFileException(name + ": the commit record is damaged, so it is unknown which files count;"
                + " remove the unwanted data files by hand, then this one");
    }

    private static String escape(String key) {
        return key.replace("%", "%25").replace("\n", "%0A");
    }

    /** Checked now, so that no record is half carried out, and none reaches outside its folder. */
    private static String key(String escaped) {
        return StorageKeys.file(escaped.replace("%0A", "\n").replace("%25", "%"));
    }
}

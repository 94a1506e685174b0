package dev.inlay.dataset.commit;

import dev.inlay.CorruptFileException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.io.CommitConflictException;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far sinks have got in their sources. It is one hidden file, which a commit swaps for the next as it swaps data files.
 * So it changes with the rows or not at all, and outlasts the data files and the history.
 *
 * @param files what the folder holds, of which the last counts; more than one only while a commit is under way
 * @param sources from a name to the text of its {@link OffsetRanges}
 */
public record StoredOffsets(List<Storage.Entry> files, SortedMap<String, String> sources) {
    static final String FOLDER = "_inlay_offsets/";

    private static final String FORMAT = "inlay-offsets ";
    private static final String HEADER = FORMAT + 1;
    private static final String END = "end";
    private static final int NUMBER_DIGITS = 16;
    private static final Pattern KEY = Pattern.compile(FOLDER + "[0-9a-f]{" + NUMBER_DIGITS + "}-[0-9a-f]+");

    /**
     * What a commit does to one source's ranges.
     *
     * @param from what its writer takes to be stored; null for nothing
     */
    public record Change(String source, @Nullable String from, String to) {}

    /** Those of the last commit. A commit that a crash has left undecided is first finished or undone. */
    public static StoredOffsets settled(Storage storage) throws IOException {
        try (Storage.Lock turn = storage.lock(Journal.TURN, Transaction.PATIENCE)) {
            new Journal(storage).settle(turn);
            return read(storage);
        }
    }

    /** The caller has the turn to commit, and has settled the journal. */
    static StoredOffsets read(Storage storage) throws IOException {
        List<Storage.Entry> files = list(storage);
        StoredOffsets offsets = new StoredOffsets(files, new TreeMap<>());
        if (!files.isEmpty()) {
            String key = files.get(files.size() - 1).key();
            List<String> lines = new Journal(storage).read(key, Journal.MAX_RECORD_BYTES);
            if (lines.isEmpty()) {
                offsets.checkUnchanged(storage);
            }
            offsets.parse(lines, storage.name(key));
        }
        return offsets;
    }

    private static List<Storage.Entry> list(Storage storage) throws IOException {
        return storage.list(FOLDER).stream()
                .filter(file -> KEY.matcher(file.key()).matches())
                .toList();
    }

    private void parse(List<String> lines, String name) {
        if (!lines.isEmpty() && lines.get(0).startsWith(FORMAT) && !lines.get(0).equals(HEADER)) {
            throw new UnsupportedFeatureException(
                    name + ": these offsets are '" + lines.get(0) + "'; use the newer Inlay that wrote them");
        }
        try {
            for (int i = 1; i < lines.size() - 1; i++) {
                String[] parts = lines.get(i).split(" ", 2);
                sources.put(parts[1], OffsetRanges.parse(parts[0]).toString());
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException notRangesAndAName) {
            throw damaged(name);
        }
        if (!lines(sources).equals(lines)) {
            throw damaged(name);
        }
    }

    private static CorruptFileException damaged(String name) {
        return new CorruptFileException(name + ": the stored offsets are damaged, so it is unknown where to resume;"
                + " restore this file, or delete it and give each source the offset to begin at");
    }

    private static List<String> lines(SortedMap<String, String> sources) {
        List<String> lines = new ArrayList<>(List.of(HEADER));
        sources.forEach((source, ranges) -> lines.add(ranges + " " + source));
        lines.add(END);
        return lines;
    }

    /** The next file. Throws if another writer has moved one of these sources, since its rows would be stored twice. */
    List<String> linesAfter(List<Change> changes, Storage storage) throws CommitConflictException {
        SortedMap<String, String> next = new TreeMap<>(sources);
        for (Change change : changes) {
            if (!Objects.equals(next.put(change.source, change.to), change.from)) {
                throw new CommitConflictException(
                        storage.name(""),
                        "the offsets of '" + change.source + "' were changed by another writer, so this one changed"
                                + " nothing; write each source through one sink at a time");
            }
        }
        return lines(next);
    }

    /** Files are numbered, so that their order does not depend on a clock. */
    String nextKey(String writeId) {
        long last = files.isEmpty()
                ? 0
                : HexFormat.fromHexDigitsToLong(
                        files.get(files.size() - 1).key(), FOLDER.length(), FOLDER.length() + NUMBER_DIGITS);
        return FOLDER + HexFormat.of().toHexDigits(last + 1) + "-" + writeId;
    }

    /** Where locks do not bind other hosts, a rival can commit or be undone after these were read. */
    void checkUnchanged(Storage storage) throws IOException {
        if (!list(storage).equals(files)) {
            throw new CommitConflictException(
                    storage.name(FOLDER),
                    "was changed by another writer in the meantime, so this one changed nothing; run it again");
        }
    }

    /** For each source, the lowest offset that is not committed. */
    public Map<String, Long> nextOffsets() {
        Map<String, Long> next = new TreeMap<>();
        sources.forEach(
                (source, ranges) -> next.put(source, OffsetRanges.parse(ranges).next()));
        return next;
    }
}

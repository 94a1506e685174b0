package dev.inlay.dataset.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryPolicy;
import dev.inlay.io.CommitConflictException;
import dev.inlay.io.FileChangedException;
import dev.inlay.io.InputFile;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.io.StorageKeys;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The records of a folder's writes in progress, and the steps that finish or undo one.
 *
 * <p>A write's fate is its outcome file, which only one party can create: the writer as "commit", or anyone who takes
 * the writer for dead as "abort". Locks keep parties out of each other's way, but a lease can run out under a live
 * writer, so no step here relies on one: each touches only one write's files, and is safe to repeat at any later time.
 */
public final class Journal {
    /** Holds records, locks and staged files. It exists only while a write runs, or after one crashed. */
    public static final String FOLDER = "_inlay/";

    static final String TURN = FOLDER + "commit.lock";

    private static final String SUCCESS = "_SUCCESS";
    private static final String SUCCESS_HEADER = "inlay-history 1";
    private static final int MAX_SUCCESS_BYTES = 1 << 16;
    private static final int ATTEMPTS = 16;
    private static final int MAX_OUTCOME_BYTES = 16;
    static final int MAX_RECORD_BYTES = 1 << 30;

    private static final String SWAP = ".swap";
    private static final String OUTCOME = ".outcome";
    private static final String NEXT_SUCCESS = ".success";
    private static final String LOCK = ".lock";
    private static final List<String> COMMIT = List.of("commit");
    private static final List<String> ABORT = List.of("abort");

    /** A recorded write that nobody has finished or undone yet. */
    record Pending(String id, Swap swap, boolean committed) {}

    private final Storage storage;
    private final String root;

    public Journal(Storage storage) {
        this(storage, "");
    }

    /** The journal of a folder below the storage's root, which is only read. */
    Journal(Storage storage, String root) {
        this.storage = storage;
        this.root = root;
    }

    static String lockOf(String id) {
        return FOLDER + id + LOCK;
    }

    static String stageOf(String id) {
        return FOLDER + id + "/";
    }

    /** Other programs write {@code _SUCCESS} too, and users delete it, so no write's fate depends on it. */
    History history() throws IOException {
        List<String> lines = read(SUCCESS, MAX_SUCCESS_BYTES);
        return !lines.isEmpty() && lines.get(0).equals(SUCCESS_HEADER) ? History.parse(lines) : History.EMPTY;
    }

    List<Pending> pending() throws IOException {
        List<Pending> found = new ArrayList<>();
        for (String id : ids(storage.list(root + FOLDER), SWAP)) {
            Pending pending = pending(id);
            if (pending != null) {
                found.add(pending);
            }
        }
        return found;
    }

    /** An outcome counts only if the record still exists after it: one that came too late finds the record gone. */
    @Nullable
    Pending pending(String id) throws IOException {
        List<String> outcome = read(FOLDER + id + OUTCOME, MAX_OUTCOME_BYTES);
        List<String> record = read(FOLDER + id + SWAP, MAX_RECORD_BYTES);
        if (!outcome.isEmpty() && !outcome.equals(COMMIT) && !outcome.equals(ABORT)) {
            throw Swap.damaged(storage.name(root + FOLDER + id + OUTCOME));
        }
        return record.isEmpty()
                ? null
                : new Pending(id, Swap.parse(record, storage.name(root + FOLDER + id + SWAP)), outcome.equals(COMMIT));
    }

    void record(String id, Swap swap) throws IOException {
        try {
            write(storage.create(FOLDER + id + SWAP), swap.lines());
        } catch (NoSuchFileException clearedByAnother) {
            throw (IOException) takenForDead().initCause(clearedByAnother);
        }
    }

    CommitConflictException takenForDead() {
        return new CommitConflictException(
                storage.name(""), "another writer took this one for dead, so nothing was written; run it again");
    }

    /** Proposes an outcome, and returns the one that holds; null if the write has no record, or no longer has. */
    @Nullable
    Pending decide(String id, boolean commit) throws IOException {
        try {
            despiteClearing(() -> write(storage.create(FOLDER + id + OUTCOME), commit ? COMMIT : ABORT));
        } catch (FileAlreadyExistsException decidedBefore) {
            // That decision stands.
        }
        return pending(id);
    }

    /** Another party may take the step's temporary file for what a crash left, and delete it. */
    private static void despiteClearing(Closeable step) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                step.close();
                return;
            } catch (NoSuchFileException cleared) {
                if (attempt == ATTEMPTS) {
                    throw cleared;
                }
            }
        }
    }

    /**
     * Carries out a decision, and erases the write's records.
     *
     * @param late whether time has passed in which other programs may have reused the removed files' names
     */
    void finish(String id, @Nullable Pending decided, boolean late) throws IOException {
        // First, so that a writer who is still publishing has nothing left to publish.
        clearStage(id);
        if (decided != null && decided.committed()) {
            Map<String, Long> removed = decided.swap().removed();
            despiteClearing(() -> markSuccess(id, decided.swap().history()));
            if (!removed.isEmpty()) {
                storage.sync();
                delete(late ? stillThere(removed) : removed.keySet());
            }
        } else if (decided != null) {
            delete(decided.swap().added());
        }
        // A record without its outcome would be undone, so the record must be gone for good before the outcome goes.
        storage.sync();
        storage.delete(List.of(FOLDER + id + SWAP));
        storage.sync();
        storage.delete(List.of(FOLDER + id + OUTCOME));
    }

    private List<String> stillThere(Map<String, Long> removed) throws IOException {
        List<String> keys = new ArrayList<>();
        for (String folder : foldersOf(removed.keySet())) {
            for (Storage.Entry file : storage.list(folder)) {
                if (removed.getOrDefault(file.key(), -1L) == file.size()) {
                    keys.add(file.key());
                }
            }
        }
        return keys;
    }

    private void markSuccess(String id, History history) throws IOException {
        if (history().has(id)) {
            return;
        }
        List<String> lines = new ArrayList<>(List.of(SUCCESS_HEADER));
        lines.addAll(history.lines());
        if (storage.canMove()) {
            // A crash inside replace() would leave its temporary file among the data. Two parties may be here at once.
            String staged = FOLDER + WriteId.next() + NEXT_SUCCESS;
            write(storage.stage(staged), lines);
            storage.move(staged, SUCCESS);
        } else {
            write(storage.replace(SUCCESS), lines);
        }
    }

    /** Deletes data files, and the partition folders that this empties. */
    void delete(Collection<String> keys) throws IOException {
        storage.delete(keys);
        for (String folder : foldersOf(keys)) {
            if (!folder.isEmpty()) {
                storage.removeEmptyFolders(folder);
            }
        }
    }

    private static Set<String> foldersOf(Collection<String> keys) {
        Set<String> folders = new TreeSet<>();
        keys.forEach(key -> folders.add(StorageKeys.folderOf(key)));
        return folders;
    }

    void clearStage(String id) throws IOException {
        clear(stageOf(id));
    }

    private void clear(String folder) throws IOException {
        storage.delete(
                storage.listRecursively(folder).stream().map(Storage.Entry::key).toList());
    }

    /** Finishes or undoes every recorded write. The caller holds {@link #TURN}, so their writers have lost it. */
    void settle(Storage.Lock turn) throws IOException {
        List<Storage.Entry> entries = storage.list(FOLDER);
        // First, since version 0.1.0 made an empty outcome and then renamed one of these over it.
        for (Storage.Entry entry : entries) {
            if (entry.key().startsWith(FOLDER + ".") && entry.key().endsWith(".tmp/")) {
                clear(entry.key());
            } else if (entry.key().endsWith(NEXT_SUCCESS)
                    || (entry.key().startsWith(FOLDER + ".") && entry.key().endsWith(".tmp"))) {
                storage.delete(List.of(entry.key()));
            }
        }
        Set<String> ids = ids(entries, SWAP);
        ids.addAll(ids(entries, OUTCOME));
        settle(ids, turn);
    }

    private void settle(Set<String> ids, Storage.Lock turn) throws IOException {
        for (String id : ids) {
            turn.check();
            finish(id, decide(id, false), true);
        }
    }

    /**
     * Makes a write that has just been recorded the only one that can commit, or throws. Where locks are local to each
     * host, two writers can both hold the turn. Each records before it looks, so at least one finds the other here.
     */
    void excludeRivals(String id, Swap swap, Storage.Lock turn) throws IOException {
        turn.check();
        Set<String> rivals = ids(storage.list(FOLDER), SWAP);
        rivals.remove(id);
        settle(rivals, turn);
        List<History.Commit> latest = history().commits();
        if (!latest.isEmpty()
                && !swap.history().has(latest.get(latest.size() - 1).id())) {
            throw new CommitConflictException(
                    storage.name(""),
                    "was changed by another writer in the meantime, so this one changed nothing; run it again");
        }
    }

    /** Clears what dead writers left. It never waits, and leaves alone whatever a live writer holds. */
    public void recover() throws IOException {
        List<Storage.Entry> entries = storage.list(FOLDER);
        if (entries.isEmpty()) {
            return;
        }
        Optional<Storage.Lock> turn = storage.tryLock(TURN);
        if (turn.isPresent()) {
            try (Storage.Lock held = turn.get()) {
                settle(held);
            }
        }
        Set<String> writers = ids(entries, LOCK);
        writers.addAll(ids(entries, "/"));
        for (String id : writers) {
            Optional<Storage.Lock> ofTheDead = storage.tryLock(lockOf(id));
            if (ofTheDead.isPresent()) {
                try (Storage.Lock held = ofTheDead.get()) {
                    clearStage(id);
                }
            }
        }
        storage.removeEmptyFolders(FOLDER);
    }

    private Set<String> ids(List<Storage.Entry> entries, String ending) {
        Set<String> ids = new TreeSet<>();
        for (Storage.Entry entry : entries) {
            String id = WriteId.at(entry.key(), root.length() + FOLDER.length());
            if (id != null && entry.key().equals(root + FOLDER + id + ending)) {
                ids.add(id);
            }
        }
        return ids;
    }

    /** None if the file is absent or empty, or is {@code _SUCCESS} and too large to be ours. */
    List<String> read(String key, int maxBytes) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try (InputFile file = storage.open(root + key)) {
                if (file.length() > maxBytes && !key.equals(SUCCESS)) {
                    throw Swap.damaged(storage.name(root + key));
                } else if (file.length() == 0 || file.length() > maxBytes) {
                    return List.of();
                } else if (file.length() > MemoryPolicy.COMMIT_RECORD.bytes()) {
                    throw new LimitExceededException(storage.name(root + key) + ": the commit record has "
                            + file.length() + " bytes, too many for this heap; give Java more");
                }
                byte[] bytes = new byte[(int) file.length()];
                file.read(0, bytes, 0, bytes.length);
                return List.of(new String(bytes, UTF_8).split("\n"));
            } catch (NoSuchFileException absent) {
                return List.of();
            } catch (FileChangedException justNow) {
                if (attempt == History.LENGTH) {
                    throw justNow;
                }
            }
        }
    }

    static void write(OutputFile target, List<String> lines) throws IOException {
        try (target) {
            byte[] bytes = (String.join("\n", lines) + "\n").getBytes(UTF_8);
            target.write(bytes, 0, bytes.length);
            target.commit();
        }
    }
}

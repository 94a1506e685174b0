package dev.inlay.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.concurrent.IoThreads;
import dev.inlay.io.Storage.Entry;
import dev.inlay.io.Storage.Lock;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every storage must do. */
public abstract class StorageContract {
    protected Storage storage;

    protected StorageContract() {}

    /** A storage without files. */
    protected abstract Storage newStorage() throws IOException;

    @BeforeEach
    void startEmpty() throws IOException {
        storage = newStorage();
    }

    public static OutputFile write(OutputFile file, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        file.write(bytes, 0, bytes.length);
        return file;
    }

    public static byte[] bytes(InputFile file) throws IOException {
        try (file) {
            byte[] bytes = new byte[(int) file.length()];
            file.read(0, bytes, 0, bytes.length);
            return bytes;
        }
    }

    public static String text(InputFile file) throws IOException {
        return new String(bytes(file), UTF_8);
    }

    public static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    protected void put(String... keys) throws IOException {
        for (String key : keys) {
            write(storage.create(key), key).commit();
        }
    }

    protected List<String> allKeys() throws IOException {
        return keys(storage.listRecursively(""));
    }

    protected static List<String> keys(List<Entry> entries) {
        return entries.stream().map(Entry::key).toList();
    }

    @Test
    void readsAnyRangeOfWhatWasWrittenInPieces() throws IOException {
        byte[] content = noise(1_500_000);
        OutputFile out = storage.create("a/b/file");
        out.write(content, 0, 3);
        out.sync();
        out.write(content, 3, content.length - 3);
        out.commit();
        try (InputFile file = storage.open("a/b/file")) {
            assertThat(file.length()).isEqualTo(content.length);
            assertThat(file.name()).endsWith("file");
            for (int[] range : new int[][] {{0, 1}, {7, 700_000}, {900_000, 1_500_000}, {1_499_999, 1_500_000}}) {
                byte[] buffer = new byte[range[1] - range[0] + 2];
                file.read(range[0], buffer, 2, buffer.length - 2);
                assertThat(Arrays.mismatch(buffer, 2, buffer.length, content, range[0], range[1]))
                        .isEqualTo(-1);
            }
            assertThatThrownBy(() -> file.read(1_499_999, new byte[2], 0, 2)).isInstanceOf(EOFException.class);
            assertThatThrownBy(() -> file.read(-1, new byte[2], 0, 2)).isInstanceOf(EOFException.class);
        }
    }

    @Test
    void keepsAnEmptyFile() throws IOException {
        storage.create("_SUCCESS").commit();
        assertThat(text(storage.open("_SUCCESS"))).isEmpty();
        assertThat(text(storage.open(storage.list("").get(0)))).isEmpty();
    }

    @Test
    void namesAMissingFile() throws IOException {
        put("folder/file");
        assertThat(storage.find("absent")).isEmpty();
        assertThat(storage.find("folder")).isEmpty();
        assertThatThrownBy(() -> storage.open("absent"))
                .isInstanceOf(NoSuchFileException.class)
                .hasMessageContaining("absent");
    }

    @Test
    void showsAFileOnlyOnceCommitted() throws IOException {
        OutputFile out = write(storage.create("file"), "new");
        assertThat(storage.find("file")).isEmpty();
        out.commit();
        out.close();
        assertThat(text(storage.open("file"))).isEqualTo("new");
        assertThatThrownBy(() -> write(out, "more")).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void leavesNothingAfterAbort() throws IOException {
        put("old");
        for (OutputFile out : List.of(storage.create("a/b"), storage.stage("c/d"), storage.replace("old"))) {
            write(out, "lost").abort();
            assertThatThrownBy(out::commit).isInstanceOf(IllegalStateException.class);
        }
        assertThat(keys(storage.list(""))).containsExactly("old");
        assertThat(text(storage.open("old"))).isEqualTo("old");
    }

    @Test
    void neverCreatesOverAFile() throws IOException {
        OutputFile late = write(storage.create("file"), "late");
        put("file");
        assertThatThrownBy(late::commit).isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> storage.create("file").commit()).isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> storage.stage("file").commit()).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(text(storage.open("file"))).isEqualTo("file");
        assertThat(allKeys()).containsExactly("file");
    }

    @Test
    void letsOneOfManyRacingCreatorsWin() throws IOException {
        AtomicInteger winner = new AtomicInteger(-1);
        IoThreads.upTo(8).forEach(8, racer -> {
            try {
                write(storage.create("new/file"), "racer " + racer).commit();
                assertThat(winner.getAndSet(racer)).isEqualTo(-1);
            } catch (FileAlreadyExistsException lost) {
                assertThat(lost).hasMessageContaining("file");
            }
        });
        assertThat(text(storage.open("new/file"))).isEqualTo("racer " + winner.get());
    }

    @Test
    void listsOneLevelOrAllInKeyOrder() throws IOException {
        put("b/2", "b/c/3", "b-x", "a", ".hidden", "bb/4", "_tmp/deep/5");
        assertThat(keys(storage.list(""))).containsExactly(".hidden", "_tmp/", "a", "b-x", "b/", "bb/");
        assertThat(keys(storage.list("b"))).containsExactly("b/2", "b/c/");
        assertThat(keys(storage.listRecursively("b/"))).containsExactly("b/2", "b/c/3");
        assertThat(keys(storage.listRecursively("", folder -> !folder.equals("_tmp/") && !folder.equals("b/c/"))))
                .containsExactly(".hidden", "a", "b-x", "b/2", "bb/4");
        assertThat(storage.list("absent")).isEmpty();
        assertThat(storage.listRecursively("a")).isEmpty();
    }

    @Test
    void listsSizeTimeAndVersion() throws IOException {
        put("folder/file");
        Entry listed = storage.list("folder").get(0);
        assertThat(listed.size()).isEqualTo("folder/file".length());
        assertThat(Duration.between(listed.modified(), Instant.now()).abs()).isLessThan(Duration.ofMinutes(5));
        assertThat(storage.find("folder/file").orElseThrow().version()).isEqualTo(listed.version());
    }

    @Test
    void keepsAwkwardNamesAsTheyAre() throws IOException {
        String key = "k=a b+c%2F&d#e/x=%41'";
        put(key);
        assertThat(allKeys()).containsExactly(key);
        assertThat(keys(storage.list(""))).containsExactly("k=a b+c%2F&d#e/");
        assertThat(text(storage.open(storage.listRecursively("").get(0)))).isEqualTo(key);
        storage.delete(List.of(key));
        assertThat(allKeys()).isEmpty();
    }

    @Test
    void refusesKeysThatLeaveTheRoot() {
        for (String key : List.of("../x", "/x", "a//b", "a/./b", "a/", "")) {
            assertThatThrownBy(() -> storage.create(key)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> storage.delete(List.of(key))).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void opensOnlyTheListedVersion() throws IOException {
        put("deleted", "replaced");
        List<Entry> listed = storage.list("");
        storage.delete(List.of("deleted", "never-there"));
        write(storage.replace("replaced"), "other bytes").commit();
        for (Entry entry : listed) {
            assertThatThrownBy(() -> text(storage.open(entry))).isInstanceOf(FileChangedException.class);
        }
        assertThat(text(storage.open("replaced"))).isEqualTo("other bytes");
    }

    @Test
    void publishesStagedFilesByMovingThemWhereItCan() throws IOException {
        write(storage.stage("_staging/w/file"), "staged").commit();
        if (storage.canMove()) {
            storage.move("_staging/w/file", "x=1/y=2/file");
            storage.sync();
            assertThat(allKeys()).containsExactly("x=1/y=2/file");
            assertThatThrownBy(() -> storage.move("_staging/w/file", "z/file")).isInstanceOf(NoSuchFileException.class);
        } else {
            assertThatThrownBy(() -> storage.move("_staging/w/file", "file"))
                    .isInstanceOf(UnsupportedOperationException.class);
            storage.sync();
        }
        assertThat(text(storage.open(allKeys().get(0)))).isEqualTo("staged");
    }

    @Test
    void copiesAFileOnlyToAFreeKey() throws IOException {
        put("k=a b+%2F/source", "taken");
        storage.copy("k=a b+%2F/source", "new/copy");
        assertThat(text(storage.open("new/copy"))).isEqualTo("k=a b+%2F/source");
        assertThatThrownBy(() -> storage.copy("absent", "other")).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> storage.copy("new/copy", "taken")).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(text(storage.open("taken"))).isEqualTo("taken");
    }

    @Test
    void removesOnlyEmptyFolders() throws IOException {
        put("a/b/c/gone", "a/b/d/gone", "e/f/gone", "e/kept");
        storage.delete(List.of("a/b/c/gone", "a/b/d/gone", "e/f/gone"));
        storage.removeEmptyFolders("a/b");
        assertThat(keys(storage.list(""))).containsExactly("e/");
        storage.removeEmptyFolders("");
        storage.removeEmptyFolders("absent");
        storage.sync();
        assertThat(keys(storage.list("e"))).containsExactly("e/kept");
    }

    @Test
    void givesALockToOneHolderAtATime() throws IOException {
        Lock lock = storage.tryLock("_locks/a").orElseThrow();
        assertThat(storage.tryLock("_locks/a")).isEmpty();
        assertThatThrownBy(() -> storage.lock("_locks/a", Duration.ofMillis(5))).hasMessageContaining("still locked");
        assertThat(allKeys()).containsExactly("_locks/a");
        lock.check();
        lock.close();
        assertThat(allKeys()).isEmpty();
        try (Lock next = storage.tryLock("_locks/a").orElseThrow()) {
            assertThatThrownBy(lock::check).isInstanceOf(LockLostException.class);
            lock.close();
            next.check();
        }
    }

    @Test
    void noticesThatALocksFileWasDeleted() throws IOException {
        try (Lock lock = storage.tryLock("lock").orElseThrow()) {
            storage.delete(List.of("lock"));
            assertThatThrownBy(lock::check).isInstanceOf(LockLostException.class);
        }
    }

    @Test
    void serialisesThreadsThatShareALock() throws IOException {
        write(storage.create("count"), "0").commit();
        IoThreads.upTo(4).forEach(12, turn -> {
            try (Lock lock = storage.lock("_locks/count", Duration.ofMinutes(1))) {
                int count = Integer.parseInt(text(storage.open("count")));
                lock.check();
                write(storage.replace("count"), Integer.toString(count + 1)).commit();
            }
            storage.removeEmptyFolders("_locks");
        });
        assertThat(text(storage.open("count"))).isEqualTo("12");
    }
}

package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.leftovers;
import static dev.inlay.dataset.Fixtures.putText;
import static dev.inlay.dataset.Fixtures.range;
import static dev.inlay.dataset.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.dataset.Mount.Lacks;
import dev.inlay.io.CommitConflictException;
import dev.inlay.io.LockLostException;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Network and FUSE mounts, which lack what a local disk has. */
class MountTest {
    @TempDir
    Path folder;

    private static Storage on(Mount mount, Path real) {
        return Storage.of(mount.path(real));
    }

    /** Whether the overwrite landed. It may fail only as a lost race. */
    private static boolean overwrite(Storage storage, long firstId) throws IOException {
        try {
            byK(storage, SaveMode.OVERWRITE).writeAll(Row.class, rows(firstId, firstId + 2, "a", "b"));
            return true;
        } catch (CommitConflictException lost) {
            return false;
        }
    }

    private Path lake(String name) throws IOException {
        Path lake = folder.resolve(name);
        overwrite(on(new Mount(), lake), 0);
        return lake;
    }

    @ParameterizedTest
    @EnumSource(Lacks.class)
    void everyKindOfWriteWorksWithoutAFeature(Lacks feature) throws IOException {
        Mount mount = new Mount(feature);
        Storage lake = on(mount, folder.resolve("lake"));
        overwrite(lake, 10);
        overwrite(lake, 0);
        byK(lake, SaveMode.APPEND).writeAll(Row.class, rows(2, 4, "a", "b"));
        assertThat(Compaction.of(lake).run().oldFiles()).isEqualTo(4);
        assertThat(ids(lake)).isEqualTo(range(0, 4));
        assertThat(leftovers(lake)).isEmpty();

        ParquetWriter file = ParquetWriter.to(mount.path(folder.resolve("one/file")));
        file.writeAll(Row.class, rows(0, 1, "a"));
        file.overwrite().writeAll(Row.class, rows(1, 2, "a"));
        assertThat(ids(Storage.of(folder.resolve("one")))).containsExactly(1L);
        assertThat(folder.resolve("one").toFile().list()).containsExactly("file");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anotherHostMayWriteBeforeAnyStepOfACommit(boolean rivalAppends) throws IOException {
        for (int step = 1; ; step++) {
            Path lake = lake("lake" + step);
            AtomicInteger left = new AtomicInteger(step);
            AtomicBoolean rivalLanded = new AtomicBoolean();
            Mount slow = new Mount(Lacks.LINKS);
            slow.hook = (operation, file) -> {
                if (left.decrementAndGet() == 0) {
                    Storage rival = on(new Mount(Lacks.LINKS), lake);
                    if (rivalAppends) {
                        byK(rival, SaveMode.APPEND).writeAll(Row.class, rows(20, 22, "a", "b"));
                    }
                    rivalLanded.set(rivalAppends || overwrite(rival, 20));
                }
            };
            boolean landed = overwrite(on(slow, lake), 10);
            if (left.get() > 0) {
                assertThat(step).isGreaterThan(20);
                return;
            }
            List<Long> expected = new ArrayList<>(rivalAppends ? range(landed ? 10 : 0, landed ? 12 : 2) : List.of());
            expected.addAll(range(20, 22));
            List<Long> found = ids(Storage.of(lake));
            assertThat(rivalLanded).isTrue();
            // A rival that was done before this write had begun is replaced by it.
            assertThat(found).as("step " + step).isIn(expected, landed && step < 3 ? range(10, 12) : expected);
            assertThat(leftovers(Storage.of(lake))).as("step " + step).isEmpty();
        }
    }

    @Test
    void aWriterMayDieBeforeAnyStepAndLeavesNoPartialRecord() throws IOException {
        for (int step = 1; ; step++) {
            Path lake = lake("lake" + step);
            AtomicInteger left = new AtomicInteger(step);
            Mount dying = new Mount(Lacks.LINKS);
            dying.hook = (operation, file) -> {
                if (left.decrementAndGet() <= 0) {
                    throw new IOException("dead");
                }
            };
            try {
                overwrite(on(dying, lake), 10);
            } catch (IOException e) {
                assertThat(e).hasMessageContaining("dead");
            }
            if (left.get() > 0) {
                return;
            }
            Storage next = on(new Mount(Lacks.LINKS), lake);
            assertThat(next.listRecursively(""))
                    .noneMatch(file -> file.key().matches(".*\\.(swap|outcome)") && file.size() == 0);
            List<Long> expected = new ArrayList<>(ids(next));
            assertThat(expected).isIn(range(0, 2), range(10, 12));
            byK(next, SaveMode.APPEND).writeAll(Row.class, rows(20, 21, "a"));
            expected.add(20L);
            assertThat(ids(next)).isEqualTo(expected);
            assertThat(leftovers(next)).as("step " + step).isEmpty();
        }
    }

    @Test
    void ofTwoHostsThatBothHoldTheTurnOnlyOneCompacts() throws IOException {
        Path lake = lake("lake");
        byK(Storage.of(lake), SaveMode.APPEND).writeAll(Row.class, rows(2, 4, "a", "b"));
        // The rival records its swap, and stalls before it commits. Neither host ever sees its lock's file deleted.
        String id = "01a2cfd20a11c41b77e0935fa2d0";
        Storage plain = Storage.of(lake);
        Storage first = new HookedStorage(plain, (operation, key, done) -> {
            if (operation.equals("create") && key.endsWith(".swap")) {
                putText(plain, "_inlay/" + id + ".swap", "inlay-swap 1\nreplace " + id + "\nend\n");
            } else if (operation.equals("move") && key.startsWith("k=")) {
                assertThat(keys(plain)).noneMatch(name -> name.contains(id));
            }
        });
        assertThat(Compaction.of(first).run().oldFiles()).isEqualTo(4);

        Storage second = new HookedStorage(plain, (operation, key, done) -> {
            if (operation.equals("create") && key.endsWith(".swap")) {
                putText(plain, "_SUCCESS", "inlay-history 1\nreplace " + id + "\n");
            }
        });
        assertThat(overwrite(second, 10)).isFalse();
        assertThat(ids(plain)).isEqualTo(range(0, 4));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyAppendFromManyHostsLandsOnceOrSaysThatItLost(boolean hasLocks) throws Exception {
        Path lake = lake("lake");
        List<Callable<List<Long>>> hosts = new ArrayList<>();
        for (long host = 1; host <= 3; host++) {
            long firstId = 100 * host;
            Mount mount = hasLocks ? new Mount(Lacks.LINKS) : new Mount(Lacks.LINKS, Lacks.LOCKS);
            hosts.add(() -> {
                List<Long> landed = new ArrayList<>();
                for (long id = firstId; id < firstId + 40; id += 2) {
                    try {
                        byK(on(mount, lake), SaveMode.APPEND).writeAll(Row.class, rows(id, id + 2, "a", "b"));
                        landed.addAll(range(id, id + 2));
                    } catch (CommitConflictException lost) {
                        assertThat(hasLocks).as("leases exclude other hosts").isTrue();
                    }
                }
                return landed;
            });
        }
        List<Long> expected = new ArrayList<>(range(0, 2));
        all(hosts).forEach(expected::addAll);
        assertThat(ids(Storage.of(lake))).isEqualTo(expected);
    }

    private static <T> List<T> all(List<Callable<T>> jobs) throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> job : pool.invokeAll(jobs)) {
                results.add(job.get());
            }
            return results;
        } finally {
            pool.shutdown();
        }
    }

    private static boolean create(Mount mount, Path file, int content) throws IOException {
        try (OutputFile out = OutputFile.create(mount.path(file), false)) {
            out.write(new byte[] {(byte) content}, 0, 1);
            out.commit();
            return true;
        } catch (FileAlreadyExistsException lost) {
            return false;
        }
    }

    @Test
    void withoutLinksOneOfTwoGetsANameWhereverTheyMeetAndItIsNeverEmpty() throws IOException {
        for (int step = 1; step <= 4; step++) {
            Path file = folder.resolve("file" + step);
            AtomicInteger left = new AtomicInteger(step);
            AtomicBoolean rivalWon = new AtomicBoolean();
            Mount slow = new Mount(Lacks.LINKS);
            slow.hook = (operation, other) -> {
                assertThat(Files.notExists(file) || Files.size(file) == 1).isTrue();
                if (operation.equals("move") && left.decrementAndGet() == 0) {
                    rivalWon.set(create(new Mount(Lacks.LINKS), file, 2));
                }
            };
            assertThat(create(slow, file, 1)).isNotEqualTo(rivalWon.get());
            assertThat(file).hasBinaryContent(new byte[] {(byte) (rivalWon.get() ? 2 : 1)});
        }
        assertThat(folder.toFile().list()).hasSize(4);
    }

    @Test
    void anEmptyOutcomeThatTheFirstVersionLeftIsNoCommit() throws IOException {
        Storage lake = Storage.of(lake("lake"));
        String id = "01a2cfd20a11c41b77e0935fa2d0";
        Storage.Entry old = lake.list("k=a").get(0);
        putText(
                lake,
                "_inlay/" + id + ".swap",
                "inlay-swap 1\nreplace " + id + "\nremove " + old.size() + " " + old.key() + "\nend\n");
        putText(lake, "_inlay/" + id + ".outcome", "");
        putText(lake, "_inlay/" + id + ".success", "");
        putText(lake, "_inlay/.inlay-1f.tmp", "commit\n");
        assertThat(ids(lake)).isEqualTo(range(0, 2));
        byK(lake, SaveMode.APPEND).writeAll(Row.class, rows(2, 3, "a"));
        assertThat(ids(lake)).isEqualTo(range(0, 3));
        assertThat(leftovers(lake)).isEmpty();
    }

    @Test
    void withoutLocksALeaseKeepsOthersOutUntilItRunsOut() throws IOException {
        Storage one = on(new Mount(Lacks.LOCKS), folder);
        Storage other = on(new Mount(Lacks.LOCKS), folder);
        try (Storage.Lock stalled = one.tryLock("lock").orElseThrow()) {
            stalled.check();
            assertThat(other.tryLock("lock")).isEmpty();
            Files.setLastModifiedTime(
                    folder.resolve("lock"), FileTime.from(Instant.now().minusSeconds(61)));
            try (Storage.Lock next = other.tryLock("lock").orElseThrow()) {
                assertThatThrownBy(stalled::check).isInstanceOf(LockLostException.class);
                stalled.close();
                next.check();
            }
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aReplacingMoveOutwaitsAReaderThatHasTheFileOpen() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "old");
        Mount windows = new Mount();
        AtomicInteger refusals = new AtomicInteger(3);
        windows.hook = (operation, target) -> {
            if (operation.equals("move") && refusals.getAndDecrement() > 0) {
                throw new AccessDeniedException(target.toString());
            }
        };
        ParquetWriter.to(windows.path(file)).overwrite().writeAll(Row.class, rows(0, 1, "a"));
        assertThat(ids(Storage.of(folder))).containsExactly(0L);
    }
}

package dev.inlay.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest extends StorageContract {
    @TempDir
    Path folder;

    private int roots;

    @Override
    protected Storage newStorage() {
        return Storage.of(folder.resolve("root" + roots++));
    }

    @Test
    void deletesManyFilesOfSeveralFoldersAndNoOthers() throws IOException {
        List<String> keys = new ArrayList<>(List.of("absent/file"));
        for (int i = 0; i < 600; i++) {
            keys.add(i % 5 + "/" + i);
            write(storage.stage(i % 5 + "/" + i), "").commit();
        }
        put("3/kept");
        storage.delete(keys);
        assertThat(storage.listRecursively("")).extracting(Storage.Entry::key).containsExactly("3/kept");
    }

    @Test
    void listsThroughLinksAndTellsThem() throws IOException {
        put("a/file");
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("root0"));
        assertThat(Storage.of(folder).isLink("link/")).isTrue();
        assertThat(Storage.of(link).isLink("a/")).isFalse();
        assertThat(Storage.of(link).isLink("a/file")).isFalse();
        assertThat(keys(Storage.of(link).listRecursively(""))).containsExactly("a/file");
    }

    @Test
    void failsOnALoopOfLinksUnlessItIsSkipped() throws IOException {
        put("file");
        Files.createSymbolicLink(folder.resolve("root0/loop"), folder.resolve("root0"));
        assertThatThrownBy(this::allKeys).isInstanceOf(FileSystemLoopException.class);
        assertThat(keys(storage.listRecursively("", subfolder -> false))).containsExactly("file");
    }

    @Test
    void listsABrokenLinkSoThatReadingItFails() throws IOException {
        put("file");
        Files.createSymbolicLink(folder.resolve("root0/broken"), folder.resolve("nowhere"));
        assertThat(allKeys()).containsExactly("broken", "file");
        assertThatThrownBy(() -> storage.open(storage.list("").get(0))).hasMessageContaining("broken");
    }

    @Test
    void saysWhenItsRootIsAFile() throws IOException {
        Files.createFile(folder.resolve("root0"));
        assertThatThrownBy(this::allKeys).hasMessageContaining("is a file, not a folder");
    }

    @Test
    void freesALockWhenItsProcessIsKilled() throws Exception {
        Process holder = startHolder();
        try {
            assertThat(holder.inputReader().readLine()).isEqualTo("true");
            assertThat(storage.tryLock("lock")).isEmpty();
        } finally {
            holder.destroyForcibly().waitFor();
        }
        assertThat(allKeys()).containsExactly("lock");
        storage.tryLock("lock").orElseThrow().close();
        assertThat(allKeys()).isEmpty();
    }

    @Test
    void keepsALockFromOtherProcessesAfterAThreadHereTriedIt() throws Exception {
        try (Storage.Lock lock = storage.tryLock("lock").orElseThrow()) {
            Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("root0"));
            assertThat(Storage.of(link).tryLock("lock")).isEmpty();
            Process rival = startHolder();
            try {
                assertThat(rival.inputReader().readLine()).isEqualTo("false");
            } finally {
                rival.destroyForcibly().waitFor();
            }
            lock.check();
        }
    }

    private Process startHolder() throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        folder.resolve("root0").toString())
                .start();
    }

    /** Tries the lock, prints whether it got it, and waits to be killed. */
    static final class Holder {
        private Holder() {}

        public static void main(String[] args) throws IOException {
            try (Storage.Lock lock =
                    Storage.of(Path.of(args[0])).tryLock("lock").orElse(null)) {
                System.out.println(lock != null);
                System.in.readAllBytes();
            }
        }
    }
}

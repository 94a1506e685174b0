package dev.inlay.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.io.FileChangedException;
import dev.inlay.io.InputFile;
import dev.inlay.io.LockLostException;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import org.junit.jupiter.api.Test;

/** The tests of races and faults prove nothing unless their storage is as awkward as S3. */
class MemoryObjectStoreTest {
    private final MemoryObjectStore storage = new MemoryObjectStore();

    @Test
    void showsATakenKeyOnlyAtCommit() throws IOException {
        storage.create("file").commit();
        OutputFile second = storage.create("file");
        assertThatThrownBy(second::commit).isInstanceOf(FileAlreadyExistsException.class);
    }

    @Test
    void failsAnOpenFileOnceItIsReplaced() throws IOException {
        storage.create("file").commit();
        InputFile open = storage.open("file");
        storage.replace("file").commit();
        assertThatThrownBy(() -> open.read(0, new byte[0], 0, 0)).isInstanceOf(FileChangedException.class);
    }

    @Test
    void handsAnExpiredLockToTheNextHolder() throws IOException {
        Storage.Lock dead = storage.tryLock("lock").orElseThrow();
        storage.expireLocks();
        assertThat(storage.find("lock")).isPresent();
        Storage.Lock next = storage.tryLock("lock").orElseThrow();
        assertThatThrownBy(dead::check).isInstanceOf(LockLostException.class);
        dead.close();
        next.check();
    }
}

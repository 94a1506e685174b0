package dev.inlay.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class MemoryStorageTest extends StorageContract {
    @Override
    protected Storage newStorage() {
        return Storage.inMemory();
    }

    @Test
    void handsAnExpiredLockToTheNextHolder() throws IOException {
        Storage.Lock dead = storage.tryLock("lock").orElseThrow();
        ((MemoryStorage) storage).expireLocks();
        assertThat(allKeys()).containsExactly("lock");
        Storage.Lock next = storage.tryLock("lock").orElseThrow();
        assertThatThrownBy(dead::check).isInstanceOf(LockLostException.class);
        dead.close();
        next.check();
    }
}

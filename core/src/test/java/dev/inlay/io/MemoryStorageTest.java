package dev.inlay.io;

class MemoryStorageTest extends StorageContract {
    @Override
    protected Storage newStorage() {
        return Storage.inMemory();
    }
}

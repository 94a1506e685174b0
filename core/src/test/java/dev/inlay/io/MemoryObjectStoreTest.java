package dev.inlay.io;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class MemoryObjectStoreTest extends StorageContract {
    @Override
    protected Storage newStorage() {
        return MemoryStorage.likeObjectStore();
    }

    @Test
    void failsAnOpenFileOnceItIsReplaced() throws IOException {
        put("file");
        InputFile open = storage.open("file");
        write(storage.replace("file"), "next").commit();
        assertThatThrownBy(() -> text(open)).isInstanceOf(FileChangedException.class);
    }
}

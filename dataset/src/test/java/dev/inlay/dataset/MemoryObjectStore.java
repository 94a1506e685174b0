package dev.inlay.dataset;

import dev.inlay.io.AbstractOutputFile;
import dev.inlay.io.InputFile;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A storage on the heap that behaves as S3 does: it cannot rename, requests have a cost, a taken key shows only at commit,
 * and an open file fails once it is replaced or deleted.
 */
final class MemoryObjectStore implements Storage {
    private static final int REQUEST_COST = 1 << 20;

    private final Storage files = Storage.inMemory();
    private final Map<String, Lock> locks = new HashMap<>();

    /** Acts as if the holders of all locks had died: their files stay, others can take them, and their checks fail. */
    synchronized void expireLocks() throws IOException {
        for (Map.Entry<String, Lock> lock : locks.entrySet()) {
            if (files.find(lock.getKey()).isPresent()) {
                lock.getValue().close();
                files.replace(lock.getKey()).commit();
            }
        }
        locks.clear();
    }

    @Override
    public synchronized Optional<Lock> tryLock(String key) throws IOException {
        Optional<Lock> lock = files.tryLock(key);
        lock.ifPresent(taken -> locks.put(key, taken));
        return lock;
    }

    @Override
    public int requestCostInBytes() {
        return REQUEST_COST;
    }

    @Override
    public InputFile open(String key) throws IOException {
        return open(find(key).orElseThrow(() -> new NoSuchFileException(name(key), null, "no such file")));
    }

    @Override
    public InputFile open(Entry file) {
        return new InputFile() {
            @Override
            public String name() {
                return files.name(file.key());
            }

            @Override
            public long length() {
                return file.size();
            }

            @Override
            public void read(long position, byte[] buffer, int offset, int length) throws IOException {
                files.open(file).read(position, buffer, offset, length);
            }

            @Override
            public int requestCostInBytes() {
                return REQUEST_COST;
            }
        };
    }

    @Override
    public OutputFile create(String key) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        return new AbstractOutputFile(name(key)) {
            @Override
            protected void append(byte[] bytes, int offset, int length) {
                content.write(bytes, offset, length);
            }

            @Override
            protected void publish() throws IOException {
                OutputFile file = files.create(key);
                file.write(content.toByteArray(), 0, content.size());
                file.commit();
            }

            @Override
            protected void discard() {}
        };
    }

    @Override
    public OutputFile replace(String key) throws IOException {
        return files.replace(key);
    }

    @Override
    public String name(String key) {
        return files.name(key);
    }

    @Override
    public Optional<Entry> find(String key) throws IOException {
        return files.find(key);
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        return files.list(folder);
    }

    @Override
    public List<Entry> listRecursively(String folder, Predicate<String> enter) throws IOException {
        return files.listRecursively(folder, enter);
    }

    @Override
    public void delete(Collection<String> keys) throws IOException {
        files.delete(keys);
    }
}

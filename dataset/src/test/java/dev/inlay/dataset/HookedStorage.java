package dev.inlay.dataset;

import dev.inlay.io.InputFile;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;

/** One process's view of a storage, which calls a hook before and after every operation. */
final class HookedStorage implements Storage {
    interface Hook {
        /** Called with {@code done} once an operation that changes something has taken effect. */
        void at(String operation, String key, boolean done) throws IOException;
    }

    private interface Call<T> {
        T run() throws IOException;
    }

    private interface Step {
        void run() throws IOException;
    }

    private final Storage inner;
    private final Hook hook;
    private final Collection<Lock> locks = new ConcurrentLinkedQueue<>();
    private final Collection<String> lockKeys = ConcurrentHashMap.newKeySet();
    private final Collection<OutputFile> outputs = new ConcurrentLinkedQueue<>();

    HookedStorage(Storage inner, Hook hook) {
        this.inner = inner;
        this.hook = hook;
    }

    /** Does what the death of the process would: its files are closed, and its locks come free but leave their files. */
    void die() throws IOException {
        for (OutputFile output : outputs) {
            output.abort();
        }
        List<String> left = new ArrayList<>();
        for (String key : lockKeys) {
            inner.find(key).ifPresent(file -> left.add(key));
        }
        for (Lock lock : locks) {
            lock.close();
        }
        for (String key : left) {
            inner.stage(key).commit();
        }
    }

    private <T> T call(String operation, String key, Call<T> call) throws IOException {
        hook.at(operation, key, false);
        return call.run();
    }

    private void change(String operation, String key, Step step) throws IOException {
        hook.at(operation, key, false);
        step.run();
        hook.at(operation, key, true);
    }

    @Override
    public String name(String key) {
        return inner.name(key);
    }

    @Override
    public boolean isLink(String key) throws IOException {
        return inner.isLink(key);
    }

    @Override
    public int requestCostInBytes() {
        return inner.requestCostInBytes();
    }

    @Override
    public boolean canMove() {
        return inner.canMove();
    }

    @Override
    public Optional<Entry> find(String key) throws IOException {
        return call("find", key, () -> inner.find(key));
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        return call("list", folder, () -> inner.list(folder));
    }

    /** Folder by folder, so that others can change what is yet to be listed. */
    @Override
    public List<Entry> listRecursively(String folder, Predicate<String> enter) throws IOException {
        List<Entry> files = new ArrayList<>();
        for (Entry entry : list(folder)) {
            if (!entry.isFolder()) {
                files.add(entry);
            } else if (enter.test(entry.key())) {
                files.addAll(listRecursively(entry.key(), enter));
            }
        }
        return files;
    }

    @Override
    public InputFile open(String key) throws IOException {
        return input(key, call("open", key, () -> inner.open(key)));
    }

    @Override
    public InputFile open(Entry file) throws IOException {
        return input(file.key(), call("open", file.key(), () -> inner.open(file)));
    }

    private InputFile input(String key, InputFile file) {
        return new InputFile() {
            @Override
            public String name() {
                return file.name();
            }

            @Override
            public long length() throws IOException {
                return file.length();
            }

            @Override
            public void read(long position, byte[] buffer, int offset, int length) throws IOException {
                hook.at("read", key, false);
                file.read(position, buffer, offset, length);
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }

    @Override
    public OutputFile create(String key) throws IOException {
        return output(key, call("create", key, () -> inner.create(key)));
    }

    @Override
    public OutputFile replace(String key) throws IOException {
        return output(key, call("replace", key, () -> inner.replace(key)));
    }

    @Override
    public OutputFile stage(String key) throws IOException {
        return output(key, call("stage", key, () -> inner.stage(key)));
    }

    private OutputFile output(String key, OutputFile file) {
        outputs.add(file);
        return new OutputFile() {
            @Override
            public String name() {
                return file.name();
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                hook.at("write", key, false);
                file.write(bytes, offset, length);
            }

            @Override
            public void commit() throws IOException {
                change("commit", key, file::commit);
            }

            @Override
            public void abort() throws IOException {
                file.abort();
            }
        };
    }

    @Override
    public void delete(Collection<String> keys) throws IOException {
        for (String key : keys) {
            change("delete", key, () -> inner.delete(List.of(key)));
        }
    }

    @Override
    public void move(String from, String to) throws IOException {
        change("move", to, () -> inner.move(from, to));
    }

    @Override
    public void copy(String from, String to) throws IOException {
        change("copy", to, () -> inner.copy(from, to));
    }

    @Override
    public void removeEmptyFolders(String folder) throws IOException {
        hook.at("removeEmptyFolders", folder, false);
        inner.removeEmptyFolders(folder);
    }

    /** No test cuts the power, so none waits for the disk. */
    @Override
    public void sync() throws IOException {
        hook.at("sync", "", false);
    }

    @Override
    public Optional<Lock> tryLock(String key) throws IOException {
        return call("lock", key, () -> inner.tryLock(key)).map(lock -> {
            locks.add(lock);
            lockKeys.add(key);
            return new Lock() {
                @Override
                public void check() throws IOException {
                    hook.at("check", key, false);
                    lock.check();
                }

                @Override
                public void close() throws IOException {
                    hook.at("unlock", key, false);
                    lock.close();
                }
            };
        });
    }
}

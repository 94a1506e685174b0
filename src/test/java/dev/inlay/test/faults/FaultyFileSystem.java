package dev.inlay.test.faults;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/** The default file system, with each system call a call of a trial. Every read and write of over 16 bytes is short. */
final class FaultyFileSystem extends FileSystem {
    private final Trial trial;
    private final Provider provider = new Provider();

    private FaultyFileSystem(Trial trial) {
        this.trial = trial;
    }

    static Path view(Path real, Trial trial) {
        return new FaultyFileSystem(trial).new View(real).path();
    }

    private final class View implements InvocationHandler {
        final Path real;

        View(Path real) {
            this.real = real;
        }

        Path path() {
            return (Path) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Path.class}, this);
        }

        @Override
        public Object invoke(Object self, Method method, Object[] arguments) throws IOException {
            if (method.getName().equals("getFileSystem")) {
                return FaultyFileSystem.this;
            }
            Object[] plain = arguments == null
                    ? null
                    : Arrays.stream(arguments)
                            .map(argument -> argument instanceof Path path ? real(path) : argument)
                            .toArray();
            Object result = Trial.invoke(real, method, plain);
            return result instanceof Path path ? new View(path).path() : result;
        }
    }

    private static Path real(Path view) {
        return ((View) Proxy.getInvocationHandler(view)).real;
    }

    private static SeekableByteChannel shortening(SeekableByteChannel channel) {
        return (SeekableByteChannel) Proxy.newProxyInstance(
                Trial.class.getClassLoader(), new Class<?>[] {SeekableByteChannel.class}, (self, method, arguments) -> {
                    if (arguments != null && arguments[0] instanceof ByteBuffer buffer && buffer.remaining() > 16) {
                        int limit = buffer.limit();
                        try {
                            return Trial.invoke(channel, method, new Object[] {buffer.limit(limit - 7)});
                        } finally {
                            buffer.limit(limit);
                        }
                    }
                    Object result = Trial.invoke(channel, method, arguments);
                    return result instanceof SeekableByteChannel ? self : result;
                });
    }

    private final class Provider extends FileSystemProvider {
        @Override
        public SeekableByteChannel newByteChannel(
                Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
            return trial.call(
                    "open",
                    () -> trial.watch(
                            SeekableByteChannel.class, shortening(Files.newByteChannel(real(path), options))));
        }

        @Override
        public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
            trial.call("createDirectory", () -> Files.createDirectory(real(folder)));
        }

        @Override
        public void createLink(Path link, Path existing) throws IOException {
            trial.call("createLink", () -> Files.createLink(real(link), real(existing)));
        }

        @Override
        public void delete(Path path) throws IOException {
            trial.call("delete", () -> Files.deleteIfExists(real(path)));
        }

        @Override
        public void move(Path from, Path to, CopyOption... options) throws IOException {
            trial.call("move", () -> Files.move(real(from), real(to), options));
        }

        @Override
        public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
                throws IOException {
            return trial.call("stat", () -> Files.readAttributes(real(path), type, options));
        }

        @Override
        public void checkAccess(Path path, AccessMode... modes) throws IOException {
            real(path).getFileSystem().provider().checkAccess(real(path), modes);
        }

        @Override
        public String getScheme() {
            return "faulty";
        }

        @Override
        public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
            throw new UnsupportedOperationException();
        }

        @Override
        public FileSystem getFileSystem(URI uri) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Path getPath(URI uri) {
            throw new UnsupportedOperationException();
        }

        @Override
        public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void copy(Path from, Path to, CopyOption... options) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean isSameFile(Path one, Path other) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean isHidden(Path path) {
            throw new UnsupportedOperationException();
        }

        @Override
        public FileStore getFileStore(Path path) {
            throw new UnsupportedOperationException();
        }

        @Override
        public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void setAttribute(Path path, String name, Object value, LinkOption... options) {
            throw new UnsupportedOperationException();
        }
    }

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return Set.of("basic");
    }

    @Override
    public void close() {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isOpen() {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isReadOnly() {
        throw new UnsupportedOperationException();
    }

    @Override
    public String getSeparator() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path getPath(String first, String... more) {
        throw new UnsupportedOperationException();
    }

    @Override
    public PathMatcher getPathMatcher(String pattern) {
        throw new UnsupportedOperationException();
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        throw new UnsupportedOperationException();
    }

    @Override
    public WatchService newWatchService() {
        throw new UnsupportedOperationException();
    }
}

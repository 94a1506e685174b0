package dev.inlay.dataset;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.StandardOpenOption;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** One host's view of a local folder, as a mount that lacks some features. Its locks bind only this host. */
final class Mount extends FileSystem {
    enum Lacks {
        LINKS,
        FOLDER_SYNC,
        LOCKS,
        /** Every file gets the default mode and group, and keeps them. */
        CHMOD,
        CHGRP
    }

    /** Called before each change, with the file that it makes or removes. */
    interface Hook {
        void before(String operation, Path file) throws IOException;
    }

    private static final AtomicInteger HOSTS = new AtomicInteger();

    private final String host = "host" + HOSTS.incrementAndGet() + ":";
    private final Set<Lacks> lacks;
    private final Set<Object> locked = ConcurrentHashMap.newKeySet();
    private final FileSystemProvider provider = new Provider();
    volatile Hook hook = (operation, file) -> {};

    Mount(Lacks... lacks) {
        this.lacks = Set.of(lacks);
    }

    Path path(Path real) {
        return (Path) Proxy.newProxyInstance(null, new Class<?>[] {Path.class}, new MountedPath(real));
    }

    private static Path real(Path path) {
        return Proxy.isProxyClass(path.getClass()) ? ((MountedPath) Proxy.getInvocationHandler(path)).real : path;
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private final class MountedPath implements InvocationHandler {
        private final Path real;

        MountedPath(Path real) {
            this.real = real;
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (method.getName().equals("getFileSystem")) {
                return Mount.this;
            } else if (method.getName().equals("toString") && real.isAbsolute()) {
                return host + real;
            } else if (arguments != null && arguments[0] instanceof Path other) {
                arguments[0] = real(other);
            }
            Object result = call(real, method, arguments);
            return result instanceof Path path ? path(path) : result;
        }
    }

    private final class Provider extends FileSystemProvider {
        private final FileSystemProvider disk = FileSystems.getDefault().provider();

        @Override
        public String getScheme() {
            return "file";
        }

        @Override
        public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
                throws IOException {
            Path file = real(path);
            if (options.contains(StandardOpenOption.WRITE)) {
                hook.before("open", file);
            }
            FileChannel channel = lacks.contains(Lacks.CHMOD)
                    ? disk.newFileChannel(file, options)
                    : disk.newFileChannel(file, options, attributes);
            try {
                BasicFileAttributes opened = Files.readAttributes(file, BasicFileAttributes.class);
                return new MountedChannel(
                        channel,
                        opened.fileKey(),
                        lacks.contains(Lacks.LOCKS) ? null : locked,
                        !(opened.isDirectory() && lacks.contains(Lacks.FOLDER_SYNC)));
            } catch (IOException deletedAtOnce) {
                return new MountedChannel(channel, new Object(), lacks.contains(Lacks.LOCKS) ? null : locked, true);
            }
        }

        @Override
        public SeekableByteChannel newByteChannel(
                Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
            return newFileChannel(path, options, attributes);
        }

        @Override
        public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> all)
                throws IOException {
            List<Path> children = new ArrayList<>();
            try (DirectoryStream<Path> stream = Files.newDirectoryStream(real(folder))) {
                stream.forEach(child -> children.add(path(child)));
            }
            return new DirectoryStream<>() {
                @Override
                public Iterator<Path> iterator() {
                    return children.iterator();
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public void createLink(Path link, Path existing) throws IOException {
            if (lacks.contains(Lacks.LINKS)) {
                throw new FileSystemException(link.toString(), null, "Operation not permitted");
            }
            hook.before("link", real(link));
            disk.createLink(real(link), real(existing));
        }

        @Override
        public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
            hook.before("mkdir", real(folder));
            disk.createDirectory(real(folder), attributes);
        }

        @Override
        public void delete(Path path) throws IOException {
            hook.before("delete", real(path));
            disk.delete(real(path));
        }

        @Override
        public void move(Path from, Path to, CopyOption... options) throws IOException {
            hook.before("move", real(to));
            disk.move(real(from), real(to), options);
        }

        @Override
        public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
            V view = disk.getFileAttributeView(real(path), type, options);
            return type.cast(Proxy.newProxyInstance(null, new Class<?>[] {type}, (proxy, method, arguments) -> {
                if ((method.getName().startsWith("set") && lacks.contains(Lacks.CHMOD))
                        || (method.getName().equals("setGroup") && lacks.contains(Lacks.CHGRP))) {
                    throw new FileSystemException(path.toString(), null, "Operation not permitted");
                }
                return call(view, method, arguments);
            }));
        }

        @Override
        public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
                throws IOException {
            return disk.readAttributes(real(path), type, options);
        }

        @Override
        public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) throws IOException {
            return disk.readAttributes(real(path), names, options);
        }

        @Override
        public void checkAccess(Path path, AccessMode... modes) throws IOException {
            disk.checkAccess(real(path), modes);
        }

        @Override
        public boolean isSameFile(Path one, Path other) throws IOException {
            return disk.isSameFile(real(one), real(other));
        }

        @Override
        public boolean isHidden(Path path) throws IOException {
            return disk.isHidden(real(path));
        }

        @Override
        public void setAttribute(Path path, String name, Object value, LinkOption... options) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void copy(Path from, Path to, CopyOption... options) {
            throw new UnsupportedOperationException();
        }

        @Override
        public FileStore getFileStore(Path path) {
            throw new UnsupportedOperationException();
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
    }

    /** A real mount is a part of the default file system, so this one passes for it. */
    @Override
    public boolean equals(Object other) {
        return other == this || FileSystems.getDefault().equals(other);
    }

    @Override
    public int hashCode() {
        return FileSystems.getDefault().hashCode();
    }

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return Set.of("basic", "posix");
    }

    @Override
    public Path getPath(String first, String... more) {
        return path(Path.of(first, more));
    }

    @Override
    public String getSeparator() {
        return "/";
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public void close() {}

    @Override
    public Iterable<Path> getRootDirectories() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Iterable<FileStore> getFileStores() {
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

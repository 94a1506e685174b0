package dev.inlay.io;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/**
 * Who may use a new file, given the files that its rows come from: nobody who could not use each of those. It covers the
 * POSIX mode and group, and has no effect on storage without them. Immutable.
 */
public final class FilePermissions {
    /** No limit but the umask. */
    public static final FilePermissions DEFAULT = new FilePermissions(0777, Set.of(), Set.of(), false);

    private static final int OWNER_READS = 0400;
    private static final int NOT_EXECUTABLE = 0666;
    private static final int OTHERS_AND_GROUP_READ = 0044;

    private final int mode;

    /** The groups of those files whose mode treats the group otherwise than everyone else. */
    private final Set<GroupPrincipal> groups;

    private final Set<UserPrincipal> owners;
    private final boolean ignoresUmask;

    private FilePermissions(int mode, Set<GroupPrincipal> groups, Set<UserPrincipal> owners, boolean ignoresUmask) {
        this.mode = mode;
        this.groups = groups;
        this.owners = owners;
        this.ignoresUmask = ignoresUmask;
    }

    /** For a copy of this file's rows. The copy belongs to its writer, whose umask applies as well. */
    public static FilePermissions of(Path source) throws IOException {
        return withOwner(source).forCopy();
    }

    /** The same limit for a copy, which belongs to its writer and not to the files' owner. */
    public FilePermissions forCopy() {
        return isDefault() ? this : new FilePermissions(mode, groups, Set.of(), false);
    }

    /** For a file that joins this one, and so gets its owner too if the writer may give files away. */
    static FilePermissions withOwner(Path file) throws IOException {
        if (!Folders.isPosix(file)) {
            return DEFAULT;
        }
        try {
            PosixFileAttributes found = Files.readAttributes(file, PosixFileAttributes.class);
            int mode = modeOf(found) | OWNER_READS;
            return new FilePermissions(
                    mode, mode == forAnyGroup(mode) ? Set.of() : Set.of(found.group()), Set.of(found.owner()), false);
        } catch (NoSuchFileException gone) {
            return DEFAULT;
        }
    }

    /** The stricter of the two in every respect. */
    public FilePermissions and(FilePermissions other) {
        if (isDefault() || other.isDefault()) {
            return isDefault() ? other : this;
        }
        return new FilePermissions(
                mode & other.mode,
                union(groups, other.groups),
                union(owners, other.owners),
                ignoresUmask || other.ignoresUmask);
    }

    /** For a file that takes the place of those files. The umask does not apply, so that no reader is locked out. */
    public FilePermissions replacing() {
        return isDefault() ? this : new FilePermissions(mode, groups, owners, true);
    }

    /** Whether no file has set a limit. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isDefault() {
        return this == DEFAULT;
    }

    private static <T> Set<T> union(Set<T> some, Set<T> others) {
        if (some.containsAll(others)) {
            return some;
        }
        Set<T> all = new HashSet<>(some);
        all.addAll(others);
        return all;
    }

    /** Makes a new file that holds no byte before it has these permissions. Messages call it {@code name}. */
    SeekableByteChannel create(Path file, String name) throws IOException {
        if (isDefault() || !Folders.isPosix(file)) {
            return Folders.createAndOpen(file);
        }
        int allowed = groups.size() > 1 ? forAnyGroup(mode) : mode;
        SeekableByteChannel channel = open(file, ignoresUmask ? allowed : allowed & NOT_EXECUTABLE);
        try {
            PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
            PosixFileAttributes made = view.readAttributes();
            int wanted = ignoresUmask ? allowed : allowed & modeOf(made);
            if (allowed != forAnyGroup(allowed) && !groups.contains(made.group())) {
                // A member of the wrong group may have opened that file, and could read whatever it gets later.
                channel.close();
                Files.delete(file);
                channel = open(file, forAnyGroup(wanted));
                attempt(() -> view.setGroup(groups.iterator().next()));
                made = view.readAttributes();
                if (!groups.contains(made.group())) {
                    allowed = forAnyGroup(allowed);
                    wanted = forAnyGroup(wanted);
                }
            }
            if (modeOf(made) != wanted) {
                Set<PosixFilePermission> permissions = permissionsOf(wanted);
                attempt(() -> view.setPermissions(permissions));
                made = view.readAttributes();
            }
            checkNoNewReaders(modeOf(made), allowed, name);
            if (owners.size() == 1 && !owners.contains(made.owner())) {
                attempt(() -> view.setOwner(owners.iterator().next()));
            }
            return channel;
        } catch (Throwable e) {
            try (Closeable deletion = () -> Files.deleteIfExists(file);
                    Closeable closing = channel) {
                throw e;
            }
        }
    }

    private static SeekableByteChannel open(Path file, int mode) throws IOException {
        try {
            return Files.newByteChannel(
                    file, Set.of(CREATE_NEW, WRITE), PosixFilePermissions.asFileAttribute(permissionsOf(mode)));
        } catch (UnsupportedOperationException takesNoMode) {
            return Files.newByteChannel(file, CREATE_NEW, WRITE);
        }
    }

    private static void attempt(Closeable change) {
        try {
            change.close();
        } catch (IOException | UnsupportedOperationException | ProviderMismatchException refused) {
            // Some mounts refuse such a change and others ignore it, so only the file's attributes tell what happened.
        }
    }

    /** Mounts without modes show every file with the same one, often with bits to write and execute that do no harm. */
    private static void checkNoNewReaders(int actual, int allowed, String name) throws FileSystemException {
        if ((actual & ~allowed & OTHERS_AND_GROUP_READ) != 0) {
            throw new FileSystemException(
                    name,
                    null,
                    "its rows come from files with the permissions " + text(allowed)
                            + ", but this file system gives it " + text(actual)
                            + ", so nothing was written; write elsewhere, or open up those files first");
        }
    }

    /** In a file of another group, members and others can change places, so both get only what both had. */
    private static int forAnyGroup(int mode) {
        int both = mode & (mode >> 3) & 07;
        return (mode & 0700) | (both << 3) | both;
    }

    private static int modeOf(PosixFileAttributes file) {
        int mode = 0;
        for (PosixFilePermission permission : file.permissions()) {
            mode |= bitOf(permission);
        }
        return mode;
    }

    private static Set<PosixFilePermission> permissionsOf(int mode) {
        Set<PosixFilePermission> permissions = EnumSet.allOf(PosixFilePermission.class);
        permissions.removeIf(permission -> (mode & bitOf(permission)) == 0);
        return permissions;
    }

    /** The constants are declared in the order of the mode's bits. */
    @SuppressWarnings("EnumOrdinal")
    private static int bitOf(PosixFilePermission permission) {
        return OWNER_READS >> permission.ordinal();
    }

    private static String text(int mode) {
        return PosixFilePermissions.toString(permissionsOf(mode));
    }

    @Override
    public String toString() {
        return text(mode);
    }
}

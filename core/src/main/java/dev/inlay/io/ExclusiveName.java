package dev.inlay.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Gives a finished file a name that must be free, in one step: the name never stands for an empty or partial file.
 *
 * <p>A hard link does just that. Without links there is only the rename, which would replace a rival's file. So each
 * contender first moves its file into a hidden folder that all contenders for the name share, sends every other file in
 * there back, checks that the name is free, and renames. Of any two, the later one to enter either sends the other's file
 * back before it is renamed, or finds the name taken. No lock is needed, and one that dies holds up nobody.
 */
final class ExclusiveName {
    private static final int ATTEMPTS = 100;
    private static final int LONGEST_PAUSE_MILLIS = 200;

    private ExclusiveName() {}

    /**
     * Names {@code file}, which has a unique name in the target's folder and may keep that one too.
     *
     * @throws FileAlreadyExistsException if the name is taken
     */
    static void give(Path file, Path target) throws IOException {
        try {
            Files.createLink(target, file);
        } catch (FileAlreadyExistsException | NoSuchFileException e) {
            throw e;
        } catch (UnsupportedOperationException | FileSystemException noHardLinks) {
            contend(file, target);
        }
    }

    private static void contend(Path file, Path target) throws IOException {
        // Names that differ only in case may be one name.
        int hash = String.valueOf(target.getFileName()).toLowerCase(Locale.ROOT).hashCode();
        Path contenders = target.resolveSibling(".inlay-name-" + Integer.toHexString(hash) + ".tmp");
        Path entered = contenders.resolve(file.getFileName());
        try (Closeable leaving = () -> leave(contenders, entered)) {
            for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
                Folders.addTo(contenders, new ArrayList<>(), () -> Folders.rename(file, entered));
                sendOthersBack(contenders, entered);
                if (Files.exists(target, LinkOption.NOFOLLOW_LINKS) || !Files.notExists(target)) {
                    throw new FileAlreadyExistsException(target.toString());
                } else if (renameIfPresent(entered, target)) {
                    return;
                }
                int longest = Math.min(LONGEST_PAUSE_MILLIS, attempt * attempt * 4);
                Folders.pause(ThreadLocalRandom.current().nextInt(longest), target.toString(), "name");
            }
            throw new CommitConflictException(target.toString(), "too many writers want this name; try again");
        }
    }

    private static void sendOthersBack(Path contenders, Path own) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(contenders)) {
            for (Path other : files) {
                if (!other.equals(own)) {
                    renameIfPresent(other, contenders.resolveSibling(other.getFileName()));
                }
            }
        } catch (NoSuchFileException emptied) {
            // Our file has been sent back too, so its rename will fail.
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
    }

    private static boolean renameIfPresent(Path from, Path to) throws IOException {
        try {
            Folders.rename(from, to);
            return true;
        } catch (NoSuchFileException movedByAnother) {
            return false;
        }
    }

    private static void leave(Path contenders, Path entered) {
        try {
            Files.deleteIfExists(entered);
            Folders.removeIfEmpty(contenders);
        } catch (IOException e) {
            // What stays is hidden and blocks nobody, and the file may have its name by now.
        }
    }
}

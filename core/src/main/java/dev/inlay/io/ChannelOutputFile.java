package dev.inlay.io;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes a new file through a channel. A subclass decides what a commit does with it. */
abstract class ChannelOutputFile extends AbstractOutputFile {
    /** Joins page headers and small pages into one system call; larger writes bypass it. */
    private static final int BUFFER = 16 * 1024;

    final Path written;

    /** The folders that this file needed made, outermost first. */
    final List<Path> madeFolders = new ArrayList<>();

    private final SeekableByteChannel channel;
    private final OutputStream stream;
    private final Unfinished unfinished;

    private record Unfinished(SeekableByteChannel channel, Path file, List<Path> madeFolders)
            implements Cleanup.Leftovers {
        @Override
        public void discard() throws IOException {
            try {
                channel.close();
            } finally {
                Files.deleteIfExists(file);
                Folders.removeEmpty(madeFolders);
            }
        }

        @Override
        public boolean deleteOnExit() {
            madeFolders.forEach(Folders::deleteOnExit);
            return Folders.deleteOnExit(file);
        }
    }

    ChannelOutputFile(String name, Path written, FilePermissions permissions) throws IOException {
        super(name);
        this.written = written;
        try {
            this.channel = Folders.addTo(Folders.parent(written), madeFolders, () -> permissions.create(written, name));
        } catch (IOException e) {
            try (Closeable undo = () -> Folders.removeEmpty(madeFolders)) {
                throw e;
            }
        }
        this.stream = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER);
        this.unfinished = new Unfinished(channel, written, madeFolders);
        discardIfAbandoned(unfinished);
    }

    @Override
    protected void append(byte[] bytes, int offset, int length) throws IOException {
        try {
            for (int done = 0; done < length; ) {
                int count = Math.min(PathInputFile.SLICE, length - done);
                stream.write(bytes, offset + done, count);
                done += count;
            }
        } catch (IOException e) {
            throw ChannelErrors.naming(name(), e);
        }
    }

    /** The kernel reports a lost write once only, so the commit must hear of it even if this caller drops it. */
    @Override
    public synchronized void sync() throws IOException {
        if (channel.isOpen() && channel instanceof FileChannel file) {
            try {
                file.force(false);
            } catch (IOException e) {
                fail(e);
                throw ChannelErrors.naming(name(), e);
            }
        }
    }

    final void flush() throws IOException {
        try {
            stream.flush();
        } catch (IOException e) {
            throw ChannelErrors.naming(name(), e);
        }
    }

    /** Closes the file, once any {@link #sync()} in another thread has shown whether it failed. */
    final synchronized void finish() throws IOException {
        checkNotFailed();
        try {
            stream.close();
        } catch (IOException e) {
            throw ChannelErrors.naming(name(), e);
        }
    }

    @Override
    protected synchronized void discard() throws IOException {
        unfinished.discard();
    }
}

package dev.inlay.dataset;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.Set;

/** An open file of a {@link Mount}. Like a real channel, it names no path when it fails. */
final class MountedChannel extends FileChannel {
    private final FileChannel disk;
    private final Object fileKey;

    /** The files that this host has locked; null if it has no locks. */
    private final Set<Object> locked;

    private final boolean canForce;
    private boolean holdsLock;

    MountedChannel(FileChannel disk, Object fileKey, Set<Object> locked, boolean canForce) {
        this.disk = disk;
        this.fileKey = fileKey;
        this.locked = locked;
        this.canForce = canForce;
    }

    /** No test cuts the power, so none waits for the disk. */
    @Override
    public void force(boolean metadata) throws IOException {
        if (!canForce) {
            throw new IOException("Invalid argument");
        }
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        if (locked == null) {
            throw new IOException("No locks available");
        } else if (!locked.add(fileKey)) {
            throw new OverlappingFileLockException();
        }
        holdsLock = true;
        return new FileLock(this, position, size, shared) {
            @Override
            public boolean isValid() {
                return isOpen();
            }

            @Override
            public void release() {
                throw new UnsupportedOperationException();
            }
        };
    }

    @Override
    protected void implCloseChannel() throws IOException {
        if (holdsLock) {
            locked.remove(fileKey);
        }
        disk.close();
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        return disk.read(target);
    }

    @Override
    public int read(ByteBuffer target, long position) throws IOException {
        return disk.read(target, position);
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
        return disk.read(targets, offset, length);
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return disk.write(source);
    }

    @Override
    public int write(ByteBuffer source, long position) throws IOException {
        return disk.write(source, position);
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
        return disk.write(sources, offset, length);
    }

    @Override
    public long position() throws IOException {
        return disk.position();
    }

    @Override
    public FileChannel position(long position) throws IOException {
        disk.position(position);
        return this;
    }

    @Override
    public long size() throws IOException {
        return disk.size();
    }

    @Override
    public FileChannel truncate(long size) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel target) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long position, long count) {
        throw new UnsupportedOperationException();
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileLock lock(long position, long size, boolean shared) {
        throw new UnsupportedOperationException();
    }
}

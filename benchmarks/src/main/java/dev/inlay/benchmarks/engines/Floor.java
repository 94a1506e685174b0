package dev.inlay.benchmarks.engines;

import com.github.luben.zstd.ZstdDecompressCtx;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.xerial.snappy.Snappy;

/**
 * What no scan can avoid: reading and decompressing every page, on all cores, with native codecs and reused direct
 * buffers. The pages are found beforehand, and nothing is decoded.
 */
public final class Floor implements Operation {
    /** @param levels how many bytes of a V2 page come before those that are compressed */
    private record Page(long offset, int storedSize, int size, int levels, CompressionCodecName codec) {
        static Page of(long offset, PageHeader header, CompressionCodecName codec) {
            DataPageHeaderV2 v2 = header.getData_page_header_v2();
            return new Page(
                    offset,
                    header.getCompressed_page_size(),
                    header.getUncompressed_page_size(),
                    v2 == null ? 0 : v2.getRepetition_levels_byte_length() + v2.getDefinition_levels_byte_length(),
                    v2 == null || v2.isIs_compressed() ? codec : CompressionCodecName.UNCOMPRESSED);
        }
    }

    private final Path file;
    private final List<Page> pages;
    private final AtomicInteger next = new AtomicInteger();
    private final List<Callable<Long>> workers = new ArrayList<>();
    private final ExecutorService pool;

    public Floor(Path file) throws IOException {
        int threads = Runtime.getRuntime().availableProcessors();
        this.file = file;
        this.pages = findPages(file);
        this.pool = Executors.newFixedThreadPool(threads);
        int largest = pages.stream()
                .mapToInt(page -> Math.max(page.storedSize, page.size))
                .max()
                .orElse(0);
        for (int i = 0; i < threads; i++) {
            ByteBuffer stored = ByteBuffer.allocateDirect(largest);
            ByteBuffer plain = ByteBuffer.allocateDirect(largest);
            workers.add(() -> drain(stored, plain));
        }
    }

    private static List<Page> findPages(Path file) throws IOException {
        List<Page> pages = new ArrayList<>();
        try (ParquetFileReader reader = ParquetJavaReader.open(file);
                SeekableInputStream in = new LocalInputFile(file).newStream()) {
            for (BlockMetaData group : reader.getRowGroups()) {
                for (ColumnChunkMetaData chunk : group.getColumns()) {
                    in.seek(chunk.getStartingPos());
                    while (in.getPos() < chunk.getStartingPos() + chunk.getTotalSize()) {
                        PageHeader header = Util.readPageHeader(in);
                        pages.add(Page.of(in.getPos(), header, chunk.getCodec()));
                        in.seek(in.getPos() + header.getCompressed_page_size());
                    }
                }
            }
        }
        return pages;
    }

    @Override
    public Checksum run() throws Exception {
        next.set(0);
        long bytes = 0;
        for (Future<Long> worker : pool.invokeAll(workers)) {
            bytes += worker.get();
        }
        return new Checksum(pages.size(), bytes, 0);
    }

    private long drain(ByteBuffer stored, ByteBuffer plain) throws IOException {
        long bytes = 0;
        try (FileChannel channel = FileChannel.open(file);
                ZstdDecompressCtx zstd = new ZstdDecompressCtx()) {
            for (int i = next.getAndIncrement(); i < pages.size(); i = next.getAndIncrement()) {
                Page page = pages.get(i);
                stored.clear().limit(page.storedSize);
                while (stored.hasRemaining()) {
                    if (channel.read(stored, page.offset + stored.position()) < 0) {
                        throw new EOFException(file + " ends inside " + page);
                    }
                }
                stored.flip().position(page.levels);
                int size = page.levels
                        + switch (page.codec) {
                            case ZSTD -> zstd.decompress(plain.clear(), stored);
                            case SNAPPY -> Snappy.uncompress(stored, plain.clear());
                            case LZ4_RAW ->
                                LZ4Factory.nativeInstance()
                                        .safeDecompressor()
                                        .decompress(
                                                stored,
                                                stored.position(),
                                                stored.remaining(),
                                                plain.clear(),
                                                0,
                                                plain.capacity());
                            default -> stored.remaining();
                        };
                if (size != page.size) {
                    throw new IOException(page + " of " + file + " gave " + size + " bytes");
                }
                bytes += size;
            }
        }
        return bytes;
    }

    @Override
    public void close() {
        pool.shutdown();
    }
}

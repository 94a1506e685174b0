package dev.inlay.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.metadata.CompressionCodec;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PooledCodecTest {
    private final AtomicInteger created = new AtomicInteger();
    private final AtomicInteger open = new AtomicInteger();
    private Callable<Integer> work = () -> 0;
    private final PooledCodec pool = PooledCodec.firstThatLoads(CompressionCodec.LZO, List.of(new Counting()));

    @Test
    void oneThreadReusesOneContextEachWay() {
        for (int i = 0; i < 10; i++) {
            decompress();
            compress(pool.maxCompressedLength(1));
        }
        assertThat(created).hasValue(2);
        assertThat(open).hasValue(2);
    }

    @Test
    void aContextThatThrewIsClosed() {
        work = () -> {
            throw new IOException("broken");
        };
        assertThatThrownBy(this::decompress)
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("broken");
        assertThatThrownBy(() -> compress(1)).isInstanceOf(IllegalStateException.class);
        assertThat(open).hasValue(0);
    }

    @Test
    void runningOutOfMemoryIsNotBlamedOnTheFile() {
        work = () -> {
            throw new OutOfMemoryError();
        };
        assertThatThrownBy(this::decompress).isInstanceOf(OutOfMemoryError.class);
        assertThat(open).hasValue(0);
    }

    @Test
    void aCompressorThatGrewForALargePageIsClosed() {
        compress(PooledCodec.MAX_PAGE_TO_KEEP_COMPRESSOR + 1);
        assertThat(created).hasValue(2);
        assertThat(open).hasValue(1);
    }

    @Test
    void threadsNeverShareAContextAndFewStayOpen() throws Exception {
        int threads = PooledCodec.MAX_IDLE + 3;
        CyclicBarrier allInside = new CyclicBarrier(threads);
        work = () -> allInside.await(30, TimeUnit.SECONDS);
        ExecutorService executor = Executors.newFixedThreadPool(threads);
        try {
            for (Future<Integer> call :
                    executor.invokeAll(Collections.<Callable<Integer>>nCopies(threads, this::decompress))) {
                call.get();
            }
        } finally {
            executor.shutdown();
        }
        assertThat(created).hasValue(threads);
        assertThat(open).hasValue(PooledCodec.MAX_IDLE);
    }

    private int decompress() {
        return pool.decompress(new byte[1], 0, 1, new byte[1], 0, 1);
    }

    private void compress(int length) {
        pool.compress(0, new byte[length], 0, length, new byte[length], 0, length);
    }

    private final class Counting implements CodecProvider {
        @Override
        public CompressionCodec codec() {
            return CompressionCodec.LZO;
        }

        @Override
        public String implementation() {
            return "counting";
        }

        @Override
        public Decompressor newDecompressor() {
            return new Context();
        }

        @Override
        public Compressor newCompressor() {
            return new Context();
        }
    }

    private final class Context implements Compressor, Decompressor {
        Context() {
            created.incrementAndGet();
            open.incrementAndGet();
        }

        @Override
        public int maxCompressedLength(int length) {
            return length;
        }

        @Override
        public int compress(int level, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int room) {
            return decompress(in, inOffset, inLength, out, outOffset, room);
        }

        @Override
        public int decompress(byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int room) {
            try {
                return work.call();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public void close() {
            open.decrementAndGet();
        }
    }
}

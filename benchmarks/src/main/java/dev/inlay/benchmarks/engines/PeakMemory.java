package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Measures the most memory that an operation holds, in MiB: the live heap and direct buffers, after full collections
 * that interrupt it again and again, less what was held before. The codecs' native memory is not seen.
 */
public final class PeakMemory implements Operation {
    private static final int PAUSE_MILLISECONDS = 30;

    private final Operation watched;
    private long peak;

    public PeakMemory(Operation watched) {
        this.watched = watched;
    }

    @Override
    public Checksum run() throws Exception {
        long before = held();
        FutureTask<Checksum> run = new FutureTask<>(watched::run);
        new Thread(run).start();
        while (true) {
            try {
                return run.get(PAUSE_MILLISECONDS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillRunning) {
                peak = Math.max(peak, held() - before);
            }
        }
    }

    private static long held() {
        System.gc();
        long heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        return heap
                + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum();
    }

    @Override
    public double figure() {
        return peak / (double) (1 << 20);
    }

    @Override
    public void reset() throws Exception {
        watched.reset();
    }

    @Override
    public Checksum outcome(Checksum returned) throws Exception {
        return watched.outcome(returned);
    }

    @Override
    public void close() throws Exception {
        watched.close();
    }
}

package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;

/** The calling thread's percentage of the CPU time that all Java threads spend on a run of an operation. */
public final class CallerShare implements Operation {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final Operation operation;
    private long caller;
    private long all;

    public CallerShare(Operation operation) {
        this.operation = operation;
    }

    @Override
    public Checksum run() throws Exception {
        Map<Long, Long> before = cpuTimes();
        long own = THREADS.getCurrentThreadCpuTime();
        Checksum result = operation.run();
        caller = THREADS.getCurrentThreadCpuTime() - own;
        all = 0;
        cpuTimes().forEach((thread, time) -> all += time - before.getOrDefault(thread, 0L));
        return result;
    }

    private static Map<Long, Long> cpuTimes() {
        Map<Long, Long> times = new HashMap<>();
        for (long thread : THREADS.getAllThreadIds()) {
            long time = THREADS.getThreadCpuTime(thread);
            if (time >= 0) {
                times.put(thread, time);
            }
        }
        return times;
    }

    @Override
    public double figure() {
        return 100.0 * caller / all;
    }

    @Override
    public void reset() throws Exception {
        operation.reset();
    }

    @Override
    public Checksum outcome(Checksum returned) throws Exception {
        return operation.outcome(returned);
    }

    @Override
    public void close() throws Exception {
        operation.close();
    }
}

package dev.inlay.benchmarks;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** What this JVM's compilers are doing. */
final class Jit {
    /** The JIT is quiet when it compiles for less than this share of the time. */
    static final double QUIET_SHARE = 0.05;

    private Jit() {}

    /** Milliseconds spent on the methods that are finished. */
    static long time() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }

    /** Whether a method is being compiled or waits for it. A large one can take longer than a slice of runs. */
    private static boolean hasWork() throws JMException {
        Object queues = ManagementFactory.getPlatformMBeanServer()
                .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "compilerQueue", null, null);
        return queues.toString().contains("::");
    }

    /** Waits for the work in hand, so that {@link #time} holds it and it cannot slow the next contender. */
    static void awaitIdle() throws JMException, InterruptedException {
        while (hasWork()) {
            Thread.sleep(5);
        }
    }
}

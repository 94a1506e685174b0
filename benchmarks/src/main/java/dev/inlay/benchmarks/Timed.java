package dev.inlay.benchmarks;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The one JMH benchmark. JMH makes its instances, so the operation goes in and the results out through statics. */
@State(Scope.Thread)
public class Timed {
    static volatile Operation operation = () -> Checksum.NONE;
    static volatile Checksum returned = Checksum.NONE;

    /** The milliseconds of compilation that the last iteration set off. */
    static volatile long compiled;

    private long compiledBefore;

    /** For JMH. */
    public Timed() {}

    @Setup(Level.Iteration)
    public void begin() throws Exception {
        Jit.awaitIdle();
        compiledBefore = Jit.time();
    }

    @Setup(Level.Invocation)
    public void reset() throws Exception {
        operation.reset();
    }

    @Benchmark
    public void run() throws Exception {
        returned = operation.run();
    }

    @TearDown(Level.Iteration)
    public void end() throws Exception {
        Jit.awaitIdle();
        compiled = Jit.time() - compiledBefore;
    }
}

package dev.inlay.benchmarks;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The one JMH benchmark. JMH makes its instances, so the operation goes in and the result out through statics. */
@State(Scope.Thread)
public class Timed {
    static volatile Operation operation = () -> Checksum.NONE;
    static volatile Checksum returned = Checksum.NONE;

    /** For JMH. */
    public Timed() {}

    @Setup(Level.Invocation)
    public void reset() throws Exception {
        operation.reset();
    }

    @Benchmark
    public void run() throws Exception {
        returned = operation.run();
    }
}

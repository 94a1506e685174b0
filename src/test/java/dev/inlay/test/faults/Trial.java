package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.dataset.Dataset;
import dev.inlay.io.InputFile;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.reader.ParquetReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.channels.Channel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** One run of a job, in which one call to storage goes wrong. */
final class Trial {
    interface Step {
        void run(Trial trial) throws Exception;
    }

    interface Call<T> {
        T run() throws IOException;
    }

    private static final Set<String> NEED_ROOM =
            Set.of("write", "commit", "create", "replace", "stage", "copy", "createDirectory", "createLink");
    private static final Set<String> RELEASE = Set.of("close", "abort", "commit");

    final MemoryBudget budget;
    final Fault fault;
    /** What {@link #watch}ed storage says that a request costs. */
    int requestCost;

    private final AtomicInteger callsLeft;
    private final AtomicInteger underWay = new AtomicInteger();
    private final Set<Object> open = ConcurrentHashMap.newKeySet();
    private final AtomicInteger mostOpen = new AtomicInteger();
    private final Thread caller = Thread.currentThread();
    private volatile AutoCloseable victim;
    private volatile FutureTask<?> closing;
    private volatile String struck;
    private volatile boolean struckCallEnded;
    private volatile Throwable injected;
    private Throwable thrown;

    private Trial(Fault fault, int goodCalls, long budgetBytes) {
        this.fault = fault;
        this.callsLeft = new AtomicInteger(goodCalls);
        this.budget = MemoryBudget.ofBytes(budgetBytes);
    }

    static Trial withoutFault() {
        return new Trial(Fault.IO_ERROR, Integer.MAX_VALUE, 64 << 20);
    }

    /** Has the first call go wrong, then the second, until the job makes no more. Returns how many it made. */
    static int atEveryCall(Fault fault, long budgetBytes, Step step) throws Exception {
        for (int calls = 0; ; calls++) {
            Trial trial = new Trial(fault, calls, budgetBytes);
            try {
                step.run(trial);
            } catch (AssertionError | Exception e) {
                AssertionError placed =
                        new AssertionError(fault + " at call " + calls + ", " + trial.struck + ": " + e, e);
                Optional.ofNullable(trial.thrown).ifPresent(placed::addSuppressed);
                throw placed;
            }
            if (trial.struck == null) {
                return calls;
            }
        }
    }

    /** Runs the job, checks that it threw nothing but the fault and holds nothing more, and returns what it threw. */
    Throwable run(ThrowingCallable job) throws Exception {
        thrown = catchThrowable(job);
        boolean interrupted = Thread.interrupted();
        if (closing != null) {
            closing.get();
        }
        assertThat(underWay).as("calls under way").hasValue(0);
        assertThat(open).as("open handles").isEmpty();
        assertThat(budget.used()).as("booked bytes").isZero();
        assertThat(budget.share()).as("the share, were no account open").isEqualTo(budget.limit());
        assertThat(interrupted).as("the interrupt is kept").isEqualTo(struck != null && fault == Fault.INTERRUPT);
        if (thrown != null) {
            assertThat(struck).as("the fault behind the failure").isNotNull();
            checkFailure();
        }
        return thrown;
    }

    private void checkFailure() {
        switch (committed() ? Fault.IO_ERROR : fault) {
            case IO_ERROR, FULL_DISK, INTERRUPT ->
                assertThat(thrown).isInstanceOfAny(IOException.class, UncheckedIOException.class);
            case OUT_OF_MEMORY -> assertThat(thrown).isInstanceOfAny(LimitExceededException.class, Error.class);
            case CLOSE ->
                assertThat(thrown)
                        .isInstanceOfAny(IOException.class, UncheckedIOException.class, IllegalStateException.class);
            case EXCEPTION, ERROR -> assertThat(thrown).isInstanceOf(injected.getClass());
        }
        List<Throwable> chain = new ArrayList<>();
        for (Throwable link = thrown; link != null; link = link.getCause()) {
            chain.add(link);
        }
        if (injected != null && fault != Fault.FULL_DISK) {
            assertThat(chain).contains(injected);
        }
        if (fault != Fault.FULL_DISK && fault != Fault.CLOSE) {
            // A writer that is closed without a commit always says so.
            assertThat(chain.stream().flatMap(link -> Stream.of(link.getSuppressed())))
                    .allSatisfy(other -> assertThat(other).hasMessageContaining("without commit()"));
        }
    }

    /** Checks that a failed read, write or force of an open channel, which knows no path, was reported with one. */
    void checkChannelErrorNames(Path path) {
        if (thrown != null
                && fault == Fault.IO_ERROR
                && Set.of("read", "write", "force").contains(struck)) {
            assertThat(thrown).hasMessageContaining(path.toString());
        }
    }

    /** Whether the job succeeded, or threw that it went wrong only after its commit. */
    boolean committed() {
        return thrown == null || String.valueOf(thrown.getMessage()).contains("is committed");
    }

    /** The call that went wrong, or null. */
    String struck() {
        return struck;
    }

    /** How many handles were open at once. */
    int mostOpen() {
        return mostOpen.get();
    }

    /** Whether a call threw. */
    boolean injected() {
        return injected != null;
    }

    /** Names what {@link Fault#CLOSE} closes. */
    <T extends AutoCloseable> T expose(T closeable) {
        victim = closeable;
        return closeable;
    }

    /** Makes one call to storage, or its fault. */
    <T> T call(String name, Call<T> call) throws IOException {
        underWay.incrementAndGet();
        int left = callsLeft.getAndDecrement();
        try {
            if (left == 0) {
                struck = name;
                strike();
            }
            if (left <= 0 && fault == Fault.FULL_DISK && NEED_ROOM.contains(name)) {
                throw inject(new IOException("No space left on device"));
            }
            return call.run();
        } finally {
            underWay.decrementAndGet();
            if (left == 0) {
                struckCallEnded = true;
            }
        }
    }

    private void strike() throws IOException {
        switch (fault) {
            case IO_ERROR -> throw inject(new IOException("injected"));
            case EXCEPTION -> throw inject(new ArithmeticException("injected"));
            case ERROR -> throw inject(new LinkageError("injected"));
            case OUT_OF_MEMORY -> throw inject(new OutOfMemoryError("injected"));
            case INTERRUPT -> caller.interrupt();
            case CLOSE -> closeFromAnotherThread();
            case FULL_DISK -> {}
        }
    }

    private <T extends Throwable> T inject(T failure) {
        injected = failure;
        return failure;
    }

    /** Goes on once the other thread, which has been interrupted, is done, or waits for this one. */
    private void closeFromAnotherThread() {
        AutoCloseable closed = victim;
        if (closed != null) {
            closing = new FutureTask<>(() -> {
                Thread.currentThread().interrupt();
                closed.close();
                assertThat(Thread.interrupted())
                        .as("the closer's interrupt is kept")
                        .isTrue();
                if (struck.equals("read") && !(closed instanceof ParquetReader || closed instanceof Dataset)) {
                    assertThat(struckCallEnded)
                            .as("closing a scan waits for its reads")
                            .isTrue();
                }
                return null;
            });
            Thread closer = new Thread(closing);
            closer.start();
            while (closer.getState() == Thread.State.RUNNABLE) {
                Thread.onSpinWait();
            }
        }
    }

    /** A view in which each method that may throw an IOException is a {@link #call}, also of the handles it returns. */
    <T> T watch(Class<T> type, T real) {
        if (AutoCloseable.class.isAssignableFrom(type)) {
            open.add(real);
            mostOpen.accumulateAndGet(open.size(), Math::max);
        }
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    if (method.getName().equals("requestCostInBytes")) {
                        return requestCost;
                    } else if (method.getExceptionTypes().length == 0) {
                        return invoke(real, method, arguments);
                    }
                    try {
                        Object result = call(method.getName(), () -> invoke(real, method, arguments));
                        // A channel returns itself, for calls to be chained.
                        return result instanceof Channel ? self : watched(result);
                    } finally {
                        // As with the JDK's handles, a call that ends one does so even if it fails.
                        if (RELEASE.contains(method.getName()) && open.remove(real)) {
                            ((AutoCloseable) real).close();
                        }
                    }
                }));
    }

    private Object watched(Object result) {
        if (result instanceof InputFile file) {
            return watch(InputFile.class, file);
        } else if (result instanceof OutputFile file) {
            return watch(OutputFile.class, file);
        } else if (result instanceof Storage.Lock lock) {
            return watch(Storage.Lock.class, lock);
        }
        return result instanceof Optional<?> optional ? optional.map(this::watched) : result;
    }

    static Object invoke(Object target, Method method, Object[] arguments) throws IOException {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw (RuntimeException) e.getCause();
        } catch (IllegalAccessException e) {
            throw new LinkageError(method.toString(), e);
        }
    }
}

package dev.inlay.heap;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import java.io.InterruptedIOException;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Makes scans and writers take turns when the heap cannot hold them all at once.
 *
 * <p>A job says what it is about to need, and goes on if that fits in {@link MemoryPolicy#TURNS} beside what others hold or were
 * promised. Otherwise it waits, in order of arrival. A scan keeps its turn until it ends, since it cannot give back its
 * pages. A writer can shrink, so its turn lasts for one call.
 *
 * <p>Jobs may depend on each other in ways that cannot be seen from here. Four rules keep that from being a deadlock:
 *
 * <ul>
 *   <li>Scans wait only for scans and writers only for writers, since the one often feeds the other.
 *   <li>Nobody waits for a job whose thread is itself in the line, such as another scan of the same thread.
 *   <li>Jobs that stand still may be waiting for the next in line, which then may fill more of the heap.
 *   <li>A job that even so gets no turn is refused in the end.
 * </ul>
 */
public final class JobQueue {
    /** There is one heap, whatever budgets its jobs are given. */
    public static final JobQueue SHARED = new JobQueue(Runtime.getRuntime().maxMemory(), TimeUnit.SECONDS.toNanos(1));

    /** A job is refused once those that it waits for have stood still for this many pauses. */
    private static final int LONGEST_STANDSTILL = 30;

    /** A job is refused once it has waited for this many pauses, whatever the others do. */
    private static final int LONGEST_WAIT = 600;

    private final long heap;
    private final long pauseNanos;
    private final ReentrantLock lock = new ReentrantLock();
    private final ReferenceQueue<MemoryBudget.Account> dropped = new ReferenceQueue<>();

    // Changed only under the lock.
    private final Set<Job> open = new HashSet<>();
    private final Set<Job> running = new HashSet<>();
    private final Line scans = new Line();
    private final Line writers = new Line();
    private volatile int openCount;

    /** The jobs of one kind that wait, and their threads. */
    private static final class Line {
        final Deque<Job> jobs = new ArrayDeque<>();
        final Set<Thread> threads = new HashSet<>();
        volatile boolean isEmpty = true;

        void wakeFirst() {
            isEmpty = jobs.isEmpty();
            if (!isEmpty) {
                jobs.getFirst().mayBeNext.signal();
            }
        }
    }

    /** A job that has taken no step for {@code pauseNanos} stands still. */
    JobQueue(long heap, long pauseNanos) {
        this.heap = heap;
        this.pauseNanos = pauseNanos;
    }

    public Job openScan(MemoryBudget.Account memory) {
        return open(new Job(memory, scans));
    }

    public Job openWriter(MemoryBudget.Account memory) {
        return open(new Job(memory, writers));
    }

    private Job open(Job job) {
        lock.lock();
        try {
            closeDropped();
            open.add(job);
            openCount = open.size();
            return job;
        } finally {
            lock.unlock();
        }
    }

    private void closeDropped() {
        for (Reference<?> job = dropped.poll(); job != null; job = dropped.poll()) {
            ((Job) job).close();
        }
    }

    /** Whether more than one scan or writer is open. */
    public boolean hasSeveralJobs() {
        return openCount > 1;
    }

    /** False while a scan waits for memory, or the budget's jobs fill the part of the heap that turns are given for. */
    public boolean allowsReadingAhead(MemoryBudget budget) {
        return scans.isEmpty && budget.footprint() < MemoryPolicy.TURNS.of(heap);
    }

    /** A scan or a writer. One that is lost to the collector, and its account with it, is closed. */
    public final class Job extends WeakReference<MemoryBudget.Account> {
        private final MemoryBudget budget;
        private final Line line;
        private final Condition mayBeNext = lock.newCondition();
        private volatile long promised;
        private volatile Thread thread = Thread.currentThread();
        private volatile long lastStep;
        private volatile boolean resting;

        private Job(MemoryBudget.Account memory, Line line) {
            super(memory, dropped);
            this.budget = memory.budget();
            this.line = line;
        }

        /** Notes that the job is moving, and that this thread moves it. */
        public void step() {
            thread = Thread.currentThread();
            lastStep = System.nanoTime();
            resting = false;
        }

        /** Notes that the job has handed over a result, and will take no more memory before its next step. */
        public void rest() {
            resting = true;
        }

        /** Whether the job's turn, if it has one, is good for about so many bytes. */
        public boolean hasTurnFor(long bytes) {
            return bytes <= promised + promised / 4;
        }

        /**
         * Waits until the heap has room for this job, or another thread closes it.
         *
         * @param least what the job is sure to hold; if its budget rules that out, it is refused rather than kept waiting
         * @param likely what it is likely to take of the heap, with what it holds already
         */
        public void awaitTurn(long least, long likely) throws InterruptedIOException {
            long bytes = Math.min(likely, 2 * Math.min(budget.limit(), heap));
            lock.lock();
            try {
                step();
                // Jobs this small are not what fills a heap, and a lookup should not queue behind large scans.
                if (bytes > MemoryPolicy.JOB_WITHOUT_TURN.of(heap)) {
                    waitInLine(least, bytes);
                }
                step();
                promised = likely;
                if (open.contains(this)) {
                    running.add(this);
                }
            } finally {
                lock.unlock();
            }
        }

        private void waitInLine(long least, long bytes) throws InterruptedIOException {
            long since = lastStep;
            try {
                line.threads.add(thread);
                // A thread that has a turn already must get on, or what it holds would never come back.
                if (threadHasTurn()) {
                    line.jobs.addFirst(this);
                } else {
                    line.jobs.addLast(this);
                }
                while (!(equals(line.jobs.getFirst()) && mayStart(bytes)) && open.contains(this)) {
                    refuseIfHopeless(least, bytes, since);
                    line.isEmpty = false;
                    // Memory also comes back, and jobs come to a halt, without a signal.
                    mayBeNext.await(pauseNanos / 10, TimeUnit.NANOSECONDS);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("Interrupted while waiting for memory");
            } finally {
                line.jobs.remove(this);
                line.threads.remove(thread);
                line.wakeFirst();
            }
        }

        private boolean threadHasTurn() {
            for (Job job : running) {
                if (job.thread.equals(thread)) {
                    return true;
                }
            }
            return false;
        }

        private boolean mayStart(long bytes) {
            closeDropped();
            long standstill = standstill();
            return standstill < 0
                    || heapTaken(bytes, false) <= MemoryPolicy.TURNS.of(heap)
                    || (standstill >= pauseNanos
                            && heapTaken(bytes, true) <= MemoryPolicy.TURNS_AT_STANDSTILL.of(heap));
        }

        /** For how long none of the jobs that are worth waiting for has taken a step; -1 if there are none. */
        private long standstill() {
            long now = System.nanoTime();
            long shortest = Long.MAX_VALUE;
            for (Job other : running) {
                if (other.line.equals(line) && !line.threads.contains(other.thread)) {
                    shortest = Math.min(shortest, Math.max(0, now - other.lastStep));
                }
            }
            return shortest == Long.MAX_VALUE ? -1 : shortest;
        }

        /**
         * What the heap must hold if this job gets its {@code bytes}. At a standstill, a job that rests counts for what it
         * holds. Any other may only be short of a core, so it always keeps what it was promised.
         */
        private long heapTaken(long bytes, boolean atStandstill) {
            long taken = budget.footprint() + Math.max(0, bytes - footprint());
            for (Job other : running) {
                if (!other.equals(this)) {
                    long held = other.footprint();
                    long expected = atStandstill && other.resting ? held : Math.min(other.promised, heap);
                    taken += Math.max(held, expected) - (other.budget.equals(budget) ? held : 0);
                }
            }
            return taken;
        }

        private long footprint() {
            MemoryBudget.Account memory = get();
            return memory == null ? 0 : memory.footprint();
        }

        private void refuseIfHopeless(long least, long bytes, long since) {
            long waited = System.nanoTime() - since;
            if (least > budget.limit()) {
                throw new LimitExceededException("A page of each column needs " + least
                        + " bytes, but the memory budget is " + budget.limit()
                        + "; raise it with withMemoryBudget in the options, or with a larger heap");
            } else if (waited > LONGEST_WAIT * pauseNanos
                    || (waited > LONGEST_STANDSTILL * pauseNanos && standstill() > LONGEST_STANDSTILL * pauseNanos)) {
                throw new LimitExceededException("Waited " + TimeUnit.NANOSECONDS.toSeconds(waited) + " s for " + bytes
                        + " bytes of a heap of " + heap + ", which other scans and writers hold; close those that"
                        + " are not in use, run fewer at once, or run with a larger heap");
            }
        }

        public void endTurn() {
            lock.lock();
            try {
                promised = 0;
                if (running.remove(this)) {
                    scans.wakeFirst();
                    writers.wakeFirst();
                }
            } finally {
                lock.unlock();
            }
        }

        public void close() {
            lock.lock();
            try {
                open.remove(this);
                openCount = open.size();
                mayBeNext.signal();
                endTurn();
            } finally {
                lock.unlock();
            }
        }
    }
}

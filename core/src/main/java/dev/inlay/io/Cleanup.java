package dev.inlay.io;

import dev.inlay.concurrent.IoThreads;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Removes what an unfinished write has stored, if its owner is garbage collected or the JVM exits first. At exit that
 * happens only after the application's own shutdown hooks, which may still commit the write.
 */
public final class Cleanup {
    /** What a write has stored so far. It must not refer to the write's owner, or that is never collected. */
    public interface Leftovers {
        void discard() throws IOException;

        /** Hands them to {@link java.io.File#deleteOnExit}, if they are local files. It may be asked repeatedly. */
        default boolean deleteOnExit() {
            return false;
        }
    }

    static final Cleaner CLEANER = Cleaner.create(IoThreads::daemon);

    /** Oldest first, so that a folder is marked for deletion before its files. Its monitor guards {@link #hook} too. */
    private static final Set<Cleanup> PENDING = new LinkedHashSet<>();

    /** Registered only while something is pending, so that it does not keep this class's loader alive. */
    private static @Nullable LastShutdownHook hook;

    private static volatile boolean exiting;

    private final Leftovers leftovers;
    private final Cleaner.Cleanable cleanable;

    /** The owner must stay reachable while it commits; see {@link java.lang.ref.Reference#reachabilityFence}. */
    public Cleanup(Object owner, Leftovers leftovers) {
        this.leftovers = leftovers;
        this.cleanable = CLEANER.register(owner, this::discard);
        add(this);
        if (exiting) {
            leftovers.deleteOnExit();
        }
    }

    private static void add(Cleanup cleanup) {
        synchronized (PENDING) {
            PENDING.add(cleanup);
            if (hook == null && !exiting) {
                try {
                    hook = new LastShutdownHook(Cleanup::atExit);
                    Runtime.getRuntime().addShutdownHook(hook);
                } catch (IllegalStateException shutdownHasBegun) {
                    exiting = true;
                }
            }
        }
    }

    /** Whether the JVM is exiting, so that a file which joins some leftovers now must be marked for deletion by itself. */
    public static boolean isExiting() {
        return exiting;
    }

    /** Says that the owner has committed or discarded the write. Nothing of it is remembered afterwards. */
    public void cancel() {
        withdraw();
        cleanable.clean();
    }

    private boolean withdraw() {
        synchronized (PENDING) {
            boolean wasPending = PENDING.remove(this);
            if (PENDING.isEmpty() && hook != null && !exiting) {
                try {
                    Runtime.getRuntime().removeShutdownHook(hook);
                    hook = null;
                } catch (IllegalStateException shutdownHasBegun) {
                    exiting = true;
                }
            }
            return wasPending;
        }
    }

    private void discard() {
        try {
            if (withdraw()) {
                leftovers.discard();
            }
        } catch (IOException | RuntimeException e) {
            System.getLogger(Cleanup.class.getName())
                    .log(System.Logger.Level.WARNING, "Could not remove what an abandoned writer has stored: " + e);
        }
    }

    private static List<Cleanup> pending() {
        synchronized (PENDING) {
            return List.copyOf(PENDING);
        }
    }

    /** The JVM deletes local files after the last hook has ended. For the rest, this hook has to outwait the others. */
    private static void atExit(LastShutdownHook self) {
        exiting = true;
        boolean allLocal = true;
        for (Cleanup each : pending()) {
            allLocal &= each.leftovers.deleteOnExit();
        }
        if (!allLocal && self.awaitOthers()) {
            pending().stream().filter(each -> !each.leftovers.deleteOnExit()).forEach(Cleanup::discard);
        }
    }
}

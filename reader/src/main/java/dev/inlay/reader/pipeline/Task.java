package dev.inlay.reader.pipeline;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Work that advances in short steps. Any thread may take the next step, but only one at a time. */
public interface Task<T> {
    /**
     * What a step gave.
     *
     * @param bytes the memory that the result holds while it waits for its turn
     * @param successors tasks whose results follow this task's; only a last step has any
     */
    record Progress<T>(@Nullable T result, long bytes, List<? extends Task<T>> successors, boolean finished) {
        /** Ends a task by breaking it into smaller ones. */
        public static <T> Progress<T> into(List<? extends Task<T>> successors) {
            return new Progress<>(null, 0, successors, true);
        }
    }

    /** Takes one step. If it is {@code alone}, the other threads have nothing to do, and it may share itself out. */
    Progress<T> step(boolean alone) throws IOException;

    /** Roughly how many bytes are left to process, which decides whether more threads are worth waking. */
    long cost();

    /** Roughly how much memory the task holds between its first step and its last. */
    default long workingBytes() {
        return 0;
    }

    /** Roughly how much memory making one result takes, on top of the {@link #workingBytes()}. */
    default long resultBytes() {
        return 0;
    }

    /** False if the next step must be left to the consumer, once the task has come first. */
    default boolean mayRunAhead() {
        return true;
    }

    /** Called once: after the last step, after a failure, or when no more steps are wanted. */
    void close() throws IOException;
}

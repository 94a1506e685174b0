package dev.inlay.heap;

import dev.inlay.concurrent.Workers;
import java.io.IOException;

/**
 * Keeps "Self-suppression not permitted" from hiding a full heap. A JVM that is out of memory throws the same error object
 * again and again, and when both the body of a try-with-resources and its close throw that, Java throws an
 * IllegalArgumentException in its place. Each resource that callers close has an instance of this class.
 */
public final class SelfSuppression {
    private static final String MESSAGE = "Self-suppression not permitted";

    /** Made in advance, since there may be no memory for it later. */
    private final OutOfMemoryError own = new WhileClosing();

    private static final class WhileClosing extends OutOfMemoryError {
        private static final long serialVersionUID = 1;

        WhileClosing() {
            super("Out of memory while closing");
        }

        /** The place where it was made would mislead, and recording it would slow down short scans. */
        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    /** For the caller's try-with-resources: throws what a close threw, but never the JVM's shared error. */
    public synchronized void rethrowFromClose(Throwable failure) throws IOException {
        Throwable original = failure instanceof OutOfMemoryError ? failure : undo(failure);
        if (original instanceof OutOfMemoryError) {
            if (own.getCause() == null && !own.equals(original)) {
                own.initCause(original);
            }
            throw own;
        }
        Workers.rethrow(original);
    }

    /** For any try-with-resources below a call: the failure that was thrown twice if that is what happened. */
    public static Throwable undo(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof IllegalArgumentException && cause != null && MESSAGE.equals(failure.getMessage())
                ? cause
                : failure;
    }
}

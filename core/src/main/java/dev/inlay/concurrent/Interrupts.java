package dev.inlay.concurrent;

import java.io.Closeable;
import java.io.IOException;

/** For the steps that finish or undo a write, which an interrupt must not leave half done. */
public final class Interrupts {
    private static final int ATTEMPTS = 8;

    private Interrupts() {}

    /** Takes a step, and takes it again if an interrupt failed it. The interrupt is kept for later. */
    public static void despite(Closeable repeatableStep) throws IOException {
        resultDespite(() -> {
            repeatableStep.close();
            return true;
        });
    }

    /** As {@link #despite}, for a step with a result. */
    public static <T> T resultDespite(OrderedTasks.Work<T> repeatableStep) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            for (int attempt = 1; ; attempt++) {
                try {
                    return repeatableStep.run();
                } catch (IOException e) {
                    if (attempt == ATTEMPTS || !Thread.interrupted()) {
                        throw e;
                    }
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}

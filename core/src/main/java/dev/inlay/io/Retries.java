package dev.inlay.io;

import java.util.concurrent.ThreadLocalRandom;

/** How often, and after which pauses, a storage repeats a request to its server. */
public final class Retries {
    /** The first attempt counts too. */
    public static final int MAX_ATTEMPTS = 6;

    private static final int FIRST_PAUSE_MILLIS = 40;

    private Retries() {}

    /** Whether an HTTP status says that the same request may succeed later. */
    public static boolean isTransient(int status) {
        return switch (status) {
            case 408, 429, 500, 502, 503, 504 -> true;
            default -> false;
        };
    }

    /**
     * Waits for the next attempt, twice as long after each one and by a random amount, so that clients spread out.
     *
     * @return false if the attempts are used up, or if the thread is interrupted, which it then stays
     */
    public static boolean awaitNext(int attemptsMade, long leastMillis) {
        if (attemptsMade >= MAX_ATTEMPTS) {
            return false;
        }
        int pause = FIRST_PAUSE_MILLIS << (attemptsMade - 1);
        try {
            Thread.sleep(Math.max(leastMillis, ThreadLocalRandom.current().nextInt(pause / 2, pause)));
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}

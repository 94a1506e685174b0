package dev.inlay.spark;

import java.io.IOException;

/** Scala declares no exceptions, yet Spark tells a missing file, or one that is in the way, by the class of its own. */
final class Failures {
    private Failures() {}

    /** Throws the failure as it is. The result only lets the caller write {@code throw}. */
    @SuppressWarnings("unchecked")
    static <T extends Exception> RuntimeException rethrow(IOException failure) throws T {
        throw (T) failure;
    }
}

package dev.inlay.io;

import java.io.IOException;

/** A request to a server failed in a way that may not recur, such as an answer that was cut short. See {@link Retries}. */
public final class TransientException extends IOException {
    public TransientException(String reason) {
        super(reason);
    }
}

package dev.inlay.vector;

import java.io.IOException;

/** Takes batches, and is done with each when it returns. */
public interface BatchSink {
    void accept(Batch batch) throws IOException;

    /**
     * Does the part of {@link #accept} that needs no order, such as checking values, and returns the rest. A source that
     * makes batches on several threads calls this on those threads, and then runs the deliveries in the order of the rows,
     * on the thread that would have called {@code accept}. The batch must stay unchanged until its delivery has run.
     */
    default Delivery prepare(Batch batch) throws IOException {
        return () -> accept(batch);
    }

    /** What is left to do for a sink to take a batch that it has prepared. */
    interface Delivery {
        void run() throws IOException;
    }
}

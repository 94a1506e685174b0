package dev.inlay.vector;

/**
 * Lets a {@link BatchSource} that reuses its arrays hand out a batch safely. Once the loan is closed, whoever kept the
 * batch gets an exception instead of other rows.
 */
public final class BatchLoan implements AutoCloseable {
    private final Batch batch;
    private boolean open = true;

    /** Starts a loan of these rows. */
    public BatchLoan(Batch rows) {
        this.batch = rows.lentBy(this);
    }

    /** The rows, whose accessors throw once the loan is closed. */
    public Batch batch() {
        return batch;
    }

    boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
    }
}

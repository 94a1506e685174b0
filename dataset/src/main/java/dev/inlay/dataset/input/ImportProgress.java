package dev.inlay.dataset.input;

/** Hears how far a source has read, on the thread that takes its rows. To cancel the work, throw from it. */
public interface ImportProgress {
    /** Why the input is being read. */
    enum Stage {
        /** To infer the types. This may end after a sample. */
        INFERRING,
        /** To pass on the rows. */
        CONVERTING
    }

    /**
     * Called with 0 when a pass over the input begins, and then after each read.
     *
     * @param bytesRead as they are stored, so before gzip is undone
     * @param totalBytes -1 for a stream
     */
    void update(Stage stage, long bytesRead, long totalBytes);
}

package dev.inlay.text;

import dev.inlay.vector.Batch;
import java.io.IOException;
import java.util.List;

/** An open file of CSV or JSON. One thread takes its blocks, and several parse them. */
interface TextFile {
    String name();

    /** What separates the fields of CSV; 0 for JSON. */
    char delimiter();

    /**
     * Fills the block, or returns false at the end.
     *
     * @param columns the output's, which limit how many rows fit in memory
     */
    boolean next(InputBlock block, int columns) throws IOException;

    Parser newParser();

    /** What the user should know about how the file was read, once all blocks are converted. */
    List<String> notes();

    /** Parses a block at a time, and may change its bytes. */
    interface Parser {
        FieldProfile profile(InputBlock block);

        /**
         * The rows, valid until the parser or the block is used again.
         *
         * @param records {@linkplain OutputField#in for this file}, and the same in every call
         * @throws TypeMismatch if they do not fit
         */
        Batch convert(InputBlock block, OutputField records);
    }
}

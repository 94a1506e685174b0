package dev.inlay.text;

import dev.inlay.vector.Batch;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** An open file of CSV or JSON. One thread takes its blocks, and several parse them. */
abstract class TextFile {
    final String name;
    final TextSettings options;
    final BlockReader blocks;

    /** What separates the fields of CSV; 0 for JSON. It is settled once the file is open. */
    char delimiter;

    TextFile(InputStream text, String name, TextSettings options) throws IOException {
        this.name = name;
        this.options = options;
        blocks = new BlockReader(text, name, options);
    }

    /**
     * Fills the block, or returns false at the end.
     *
     * @param columns the output's, which limit how many rows fit in memory
     */
    abstract boolean next(InputBlock block, int columns) throws IOException;

    abstract Parser newParser();

    /** What the user should know about how the file was read, once all blocks are converted. */
    List<String> notes() {
        return List.of();
    }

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

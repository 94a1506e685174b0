package dev.inlay.dataset.write;

import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of the schema, the rows and the metadata of files that are rewritten.
 *
 * @param read the schema that they are scanned with
 * @param change makes what turns each batch of one pass, in the files' order, into one of {@code written}; null if the
 *     rows stay as they are read
 * @param keepsPositions whether all rows must go into one file in their order, as the metadata counts on that
 */
public record RewrittenForm(
        Schema read,
        Schema written,
        @Nullable Supplier<UnaryOperator<Batch>> change,
        Map<String, @Nullable String> keyValues,
        boolean keepsPositions) {}

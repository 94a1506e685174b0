/** Reads ranges of a slow file in few, concurrent requests. Knows bytes and the memory budget, and nothing of Parquet. */
@NullMarked
package dev.inlay.reader.fetch;

import org.jspecify.annotations.NullMarked;

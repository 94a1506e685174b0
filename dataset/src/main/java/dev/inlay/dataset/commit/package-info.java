/** Swaps files in and out of a folder atomically, on storage with or without renames. Knows nothing of Parquet. */
@NullMarked
package dev.inlay.dataset.commit;

import org.jspecify.annotations.NullMarked;

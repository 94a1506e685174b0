/** Runs tasks on several threads and hands out their results in order, or as they come. Knows nothing of Parquet. */
@NullMarked
package dev.inlay.reader.pipeline;

import org.jspecify.annotations.NullMarked;

/** The threads that jobs work on, and the one way to run tasks on them in order. It knows nothing of Parquet. */
@NullMarked
package dev.inlay.concurrent;

import org.jspecify.annotations.NullMarked;

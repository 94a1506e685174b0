/** Checks schemas and batches before anything is written, and splits a batch into the rows of each column. */
@NullMarked
package dev.inlay.writer.input;

import org.jspecify.annotations.NullMarked;

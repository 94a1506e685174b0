/** What the dataset module shares with the writer: checks of schemas and batches, and control over row groups. */
@NullMarked
package dev.inlay.writer.internal;

import org.jspecify.annotations.NullMarked;

/**
 * Turns one column's rows into column chunks. The caller's thread copies rows into raw pages; any thread then encodes and
 * compresses them. Every choice depends on the rows alone, never on timing or on how they were batched.
 */
@NullMarked
package dev.inlay.writer.column;

import org.jspecify.annotations.NullMarked;

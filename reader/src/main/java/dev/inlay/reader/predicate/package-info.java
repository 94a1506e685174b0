/**
 * Filters bound to a file: tests on decoded vectors, and what metadata proves about them. It does no I/O of its own.
 * Not API.
 */
@NullMarked
package dev.inlay.reader.predicate;

import org.jspecify.annotations.NullMarked;

/** Filters as values, and their SQL text. They name columns but know no schema; the reader binds them to one. */
@NullMarked
package dev.inlay.filter;

import org.jspecify.annotations.NullMarked;

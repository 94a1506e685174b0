/**
 * {@code inlay convert}. A source yields batches and a destination writes them. Text is cut into blocks of whole
 * records, which several threads either survey (to a shape, from which types are inferred) or convert (to a batch).
 */
@NullMarked
package dev.inlay.cli.convert;

import org.jspecify.annotations.NullMarked;

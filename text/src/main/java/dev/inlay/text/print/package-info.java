/**
 * Batches as text. Values are rendered a column at a time, from vectors straight into bytes; lists, structs and rows
 * are then joined from the cells of their parts.
 */
@NullMarked
package dev.inlay.text.print;

import org.jspecify.annotations.NullMarked;

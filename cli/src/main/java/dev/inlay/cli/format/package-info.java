/**
 * Batches as text. Values are rendered a column at a time, from vectors straight into bytes; lists, structs and rows
 * are then joined from the cells of their parts.
 */
@NullMarked
package dev.inlay.cli.format;

import org.jspecify.annotations.NullMarked;

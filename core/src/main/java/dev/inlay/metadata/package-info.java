/**
 * What a file says about itself, as plain values: row groups, column chunks and statistics. Nothing here reads a file or
 * knows how a footer is stored; {@code dev.inlay.format} does.
 */
@NullMarked
package dev.inlay.metadata;

import org.jspecify.annotations.NullMarked;

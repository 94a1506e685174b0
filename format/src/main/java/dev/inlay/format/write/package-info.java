/** Puts encoded pages in a file, and writes the indexes and the footer that describe them. Not API. */
@NullMarked
package dev.inlay.format.write;

import org.jspecify.annotations.NullMarked;

/** Parses a footer lazily, and decides which of its statistics to believe. Not API. */
@NullMarked
package dev.inlay.format.footer;

import org.jspecify.annotations.NullMarked;

/** Reads the rows of one leaf column: finds and loads its pages, and decodes levels and values into reused buffers. */
@NullMarked
package dev.inlay.reader.column;

import org.jspecify.annotations.NullMarked;

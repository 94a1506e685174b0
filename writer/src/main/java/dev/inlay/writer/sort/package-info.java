/** Holds rows and reorders them, in memory and in temporary files. */
@NullMarked
package dev.inlay.writer.sort;

import org.jspecify.annotations.NullMarked;

/** Avro's objects as rows, and its files as sources and sinks of batches. Uses only the public API of the library. */
@NullMarked
package dev.inlay.avro;

import org.jspecify.annotations.NullMarked;

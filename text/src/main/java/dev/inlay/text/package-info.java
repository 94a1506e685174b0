/** CSV and JSON as sources and sinks of batches. Uses only the public API of the library. */
@NullMarked
package dev.inlay.text;

import org.jspecify.annotations.NullMarked;

/**
 * What the sources of other formats, such as CSV and Avro, have in common: their files or stream, the columns of
 * partition folders, chosen types and progress. Uses only the public API of the library.
 */
@NullMarked
package dev.inlay.dataset.input;

import org.jspecify.annotations.NullMarked;

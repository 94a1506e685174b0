/** Conversions of vectors that Inlay's modules share. Not API. Uses the schema and the vectors. */
@NullMarked
package dev.inlay.vector.internal;

import org.jspecify.annotations.NullMarked;

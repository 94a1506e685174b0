/**
 * Decoders from a page's bytes into plain arrays. Each can read, skip and select, and throws
 * {@link dev.inlay.CorruptFileException} rather than pass the page's end. They know types, but not pages or rows.
 */
@NullMarked
package dev.inlay.encoding.decode;

import org.jspecify.annotations.NullMarked;

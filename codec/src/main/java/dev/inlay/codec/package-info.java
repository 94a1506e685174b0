/**
 * Compresses and decompresses pages, on byte arrays that the caller owns. It knows nothing of pages or files beyond
 * their codec, and is the only package that touches a compression library.
 */
@NullMarked
package dev.inlay.codec;

import org.jspecify.annotations.NullMarked;

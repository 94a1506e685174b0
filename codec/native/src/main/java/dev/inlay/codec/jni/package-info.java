/**
 * Providers of ZSTD, Snappy and LZ4 that call native libraries. Only a provider's nested classes touch its library, so
 * finding a provider loads nothing, and works when the library's jar has been excluded.
 */
@NullMarked
package dev.inlay.codec.jni;

import org.jspecify.annotations.NullMarked;

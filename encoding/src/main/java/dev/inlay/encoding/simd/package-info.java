/**
 * Kernels on the incubating Vector API. Each has a scalar twin with the same results, and is called only when
 * {@link dev.inlay.encoding.simd.Simd#ENABLED}, so that its class is never loaded otherwise.
 */
@NullMarked
package dev.inlay.encoding.simd;

import org.jspecify.annotations.NullMarked;

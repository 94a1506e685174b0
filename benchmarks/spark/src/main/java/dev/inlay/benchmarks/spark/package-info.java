/** The contenders that run inside Spark. */
@NullMarked
package dev.inlay.benchmarks.spark;

import org.jspecify.annotations.NullMarked;

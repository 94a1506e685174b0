/** The harness: picks cases, measures each contender in a JVM of its own, and prints the table. */
@NullMarked
package dev.inlay.benchmarks;

import org.jspecify.annotations.NullMarked;

/** Each library's fastest way to answer a query or write a table. */
@NullMarked
package dev.inlay.benchmarks.engines;

import org.jspecify.annotations.NullMarked;

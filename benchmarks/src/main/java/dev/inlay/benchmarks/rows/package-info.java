/** Reading and writing one row at a time, with typed getters and setters and no object for the row. */
@NullMarked
package dev.inlay.benchmarks.rows;

import org.jspecify.annotations.NullMarked;

/** Seeded generators of the tables, as batches. They touch no file. */
@NullMarked
package dev.inlay.benchmarks.tables;

import org.jspecify.annotations.NullMarked;

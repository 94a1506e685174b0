/** The jobs, which set engines to work on tables, and the cache of their input files. */
@NullMarked
package dev.inlay.benchmarks.jobs;

import org.jspecify.annotations.NullMarked;

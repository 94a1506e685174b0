/** The record classes that every contender builds or writes, and parquet-avro's way to do so. */
@NullMarked
package dev.inlay.benchmarks.records;

import org.jspecify.annotations.NullMarked;

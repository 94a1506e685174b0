/**
 * The Spark data source {@code inlay}. Spark lists files, infers schemas, plans and commits; this package reads and
 * writes each file, through Hadoop's file systems.
 */
@NullMarked
package dev.inlay.spark;

import org.jspecify.annotations.NullMarked;

/**
 * Results of SQL queries as sources of batches, and batches into tables. Uses only the public API of the library and
 * JDBC's interfaces: no class of a driver, and none of the dates of {@code java.sql}, which depend on the JVM's zone.
 */
@NullMarked
package dev.inlay.jdbc;

import org.jspecify.annotations.NullMarked;

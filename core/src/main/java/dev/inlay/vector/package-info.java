/** Batches of rows as one vector per column, and single values as Java objects. Uses the schema. */
@NullMarked
package dev.inlay.vector;

import org.jspecify.annotations.NullMarked;

/**
 * Batches of rows as one vector per column, and what is done with them: building, copying, measuring, comparing and
 * converting, and single values as Java objects and as text. Uses the schema, and threads to copy columns side by side.
 */
@NullMarked
package dev.inlay.vector;

import org.jspecify.annotations.NullMarked;

/** Copies a scan's batches into Arrow's vectors, and Arrow's vectors into a writer's batches. */
@NullMarked
package dev.inlay.arrow;

import org.jspecify.annotations.NullMarked;

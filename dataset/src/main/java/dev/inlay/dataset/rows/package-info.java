/** Groups and sorts rows within a memory limit, spilling the rest to a temporary file. Never touches a dataset. */
@NullMarked
package dev.inlay.dataset.rows;

import org.jspecify.annotations.NullMarked;

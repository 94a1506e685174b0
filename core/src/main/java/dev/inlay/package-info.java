/** Errors and the memory budget, which every other package may use. */
@NullMarked
package dev.inlay;

import org.jspecify.annotations.NullMarked;

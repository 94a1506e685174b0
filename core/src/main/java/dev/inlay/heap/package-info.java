/** How scans and writers share a heap that is too small for all of them: they take turns, and fail clearly. Not API. */
@NullMarked
package dev.inlay.heap;

import org.jspecify.annotations.NullMarked;

/** The threads that scans and writers work on, and the turns that they take. It touches only the memory budget. */
@NullMarked
package dev.inlay.concurrent;

import org.jspecify.annotations.NullMarked;

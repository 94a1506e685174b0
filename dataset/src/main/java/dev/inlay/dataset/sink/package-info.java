/** Takes rows from any number of threads to the one thread that writes and commits them. It touches no storage itself. */
@NullMarked
package dev.inlay.dataset.sink;

import org.jspecify.annotations.NullMarked;

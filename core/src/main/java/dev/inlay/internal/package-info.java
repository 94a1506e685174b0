/** What Inlay's modules share: bitmaps, threads and name matching. Not API. Uses only the errors. */
@NullMarked
package dev.inlay.internal;

import org.jspecify.annotations.NullMarked;

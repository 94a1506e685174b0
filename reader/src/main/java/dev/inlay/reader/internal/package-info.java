/** How a file's fields answer to a scan's, which filters and projections both need. Not exported. */
@NullMarked
package dev.inlay.reader.internal;

import org.jspecify.annotations.NullMarked;

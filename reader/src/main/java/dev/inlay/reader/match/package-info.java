/** Finds the columns of a file that hold a scan's fields, which filters and projections both need. Not exported. */
@NullMarked
package dev.inlay.reader.match;

import org.jspecify.annotations.NullMarked;

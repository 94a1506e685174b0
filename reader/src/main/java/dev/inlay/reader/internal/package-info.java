/** What a scan reads from, and how a file's fields answer to a scan's. Shared with datasets; not API. */
@NullMarked
package dev.inlay.reader.internal;

import org.jspecify.annotations.NullMarked;

/** What a scan reads from. Implement it to scan files that something else lists, such as a table's catalogue. */
@NullMarked
package dev.inlay.reader.source;

import org.jspecify.annotations.NullMarked;

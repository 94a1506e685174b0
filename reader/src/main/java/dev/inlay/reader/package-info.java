/** Reading: open a file with {@link dev.inlay.reader.ParquetReader}, then describe and run a {@link dev.inlay.reader.Scan}. */
@NullMarked
package dev.inlay.reader;

import org.jspecify.annotations.NullMarked;

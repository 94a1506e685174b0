/** HTTP behind {@link dev.inlay.io.InputFile}. Knows nothing of Parquet, and sends nothing but GET. */
@NullMarked
package dev.inlay.http;

import org.jspecify.annotations.NullMarked;

/** Where bytes come from and go to. Knows nothing of Parquet. */
@NullMarked
package dev.inlay.io;

import org.jspecify.annotations.NullMarked;

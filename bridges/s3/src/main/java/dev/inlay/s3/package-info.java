/** Amazon S3 behind {@link dev.inlay.io}. Knows nothing of Parquet, and never builds or closes a client. */
@NullMarked
package dev.inlay.s3;

import org.jspecify.annotations.NullMarked;

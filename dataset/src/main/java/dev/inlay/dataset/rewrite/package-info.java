/**
 * Decides what a rewrite does with the metadata that other programs keep in a footer: Arrow's, pandas', GeoParquet's,
 * Spark's, Avro's and Protobuf's. It sees footers and batches, and knows nothing of folders or commits.
 */
@NullMarked
package dev.inlay.dataset.rewrite;

import org.jspecify.annotations.NullMarked;

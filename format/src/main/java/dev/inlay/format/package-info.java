/**
 * Reads a file's structure without a scan: its {@link dev.inlay.format.Footer footer}, and each column chunk's page
 * indexes and bloom filter, either {@link dev.inlay.format.ChunkIndexes as far as they can be trusted} or {@link
 * dev.inlay.format.StoredChunk as they are stored}.
 */
@NullMarked
package dev.inlay.format;

import org.jspecify.annotations.NullMarked;

/**
 * Java records as rows: the annotations, and the mapping between records and batches. Uses the schema and the vectors,
 * and knows nothing of files.
 */
@NullMarked
package dev.inlay.record;

import org.jspecify.annotations.NullMarked;

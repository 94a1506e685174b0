/**
 * Java objects as rows: the annotations, and the mapping between batches and records, beans or Kotlin classes. Uses the
 * schema and the vectors, and knows nothing of files.
 */
@NullMarked
package dev.inlay.record;

import org.jspecify.annotations.NullMarked;

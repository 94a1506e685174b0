/** Aggregates and the top rows of a query. It runs queries of the engine, and reads no page itself. */
@NullMarked
package dev.inlay.reader.summary;

import org.jspecify.annotations.NullMarked;

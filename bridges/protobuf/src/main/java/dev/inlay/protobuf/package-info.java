/** Protocol Buffers messages as rows, in the layout of parquet-protobuf. Uses only the public API of the library. */
@NullMarked
package dev.inlay.protobuf;

import org.jspecify.annotations.NullMarked;

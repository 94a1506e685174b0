/** {@code inlay convert}: turns flags into one of the library's sources and a writer, and prints what they report. */
@NullMarked
package dev.inlay.cli.convert;

import org.jspecify.annotations.NullMarked;

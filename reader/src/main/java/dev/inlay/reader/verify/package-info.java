/** Decodes every value of a file, and checks what its metadata claims against them. It reads through the reader's API. */
@NullMarked
package dev.inlay.reader.verify;

import org.jspecify.annotations.NullMarked;

/** The framing of pages, both ways: headers, checksums and decompression. Not API. */
@NullMarked
package dev.inlay.format.page;

import org.jspecify.annotations.NullMarked;

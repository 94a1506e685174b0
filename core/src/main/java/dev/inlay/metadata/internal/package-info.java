/** Page headers, and the writing of footers and page indexes. Shared by Inlay's modules; not for applications. */
@NullMarked
package dev.inlay.metadata.internal;

import org.jspecify.annotations.NullMarked;

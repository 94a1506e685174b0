/** What the native codecs share. It is not exported, and may touch only core. */
@NullMarked
package dev.inlay.codec.internal;

import org.jspecify.annotations.NullMarked;

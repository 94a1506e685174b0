/** Turns rows into staged files, and decides which old files a write or a compaction may replace. */
@NullMarked
package dev.inlay.dataset.write;

import org.jspecify.annotations.NullMarked;

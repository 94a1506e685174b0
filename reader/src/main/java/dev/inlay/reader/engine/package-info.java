/** Runs a scan: files break into row groups, and those into segments, which filter and decode one batch at a step. Uses the reader's other inner packages, but not its public one. */
@NullMarked
package dev.inlay.reader.engine;

import org.jspecify.annotations.NullMarked;

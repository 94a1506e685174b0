/** What jobs hand to the harness: cases, their contenders, and the checksum that they must agree on. */
@NullMarked
package dev.inlay.benchmarks.cases;

import org.jspecify.annotations.NullMarked;

/** The peers that need a newer JDK than Inlay does. Jobs load them by name. */
@NullMarked
package dev.inlay.benchmarks.jdk25;

import org.jspecify.annotations.NullMarked;

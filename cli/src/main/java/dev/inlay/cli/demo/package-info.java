/** The {@code demo} command: generated orders, written and read back. */
@NullMarked
package dev.inlay.cli.demo;

import org.jspecify.annotations.NullMarked;

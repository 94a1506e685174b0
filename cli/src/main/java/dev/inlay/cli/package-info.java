/** The {@code inlay} command: its entry point and its smaller subcommands. It uses only the public API of Inlay. */
@NullMarked
package dev.inlay.cli;

import org.jspecify.annotations.NullMarked;

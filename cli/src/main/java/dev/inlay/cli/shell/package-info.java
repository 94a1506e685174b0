/** What every subcommand needs of its process: streams, messages, progress, Ctrl-C and option values. */
@NullMarked
package dev.inlay.cli.shell;

import org.jspecify.annotations.NullMarked;

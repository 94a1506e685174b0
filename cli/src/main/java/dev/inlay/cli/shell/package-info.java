/** What every subcommand needs of its process: streams, messages, progress and Ctrl-C. It knows no Parquet. */
@NullMarked
package dev.inlay.cli.shell;

import org.jspecify.annotations.NullMarked;

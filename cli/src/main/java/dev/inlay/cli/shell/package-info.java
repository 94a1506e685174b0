<<<<<<< HEAD
/** What every subcommand needs of its process: streams, messages, progress, Ctrl-C and option values. */
=======
/** What every subcommand needs of its process: streams, messages, progress and Ctrl-C. It knows no Parquet. */
>>>>>>> f9acfdf (Write Parquet files from batches)
@NullMarked
package dev.inlay.cli.shell;

import org.jspecify.annotations.NullMarked;

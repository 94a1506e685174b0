/** From the paths on a command line to files, folders and scans, on disk or on S3. */
@NullMarked
package dev.inlay.cli.source;

import org.jspecify.annotations.NullMarked;
